cmake_minimum_required(VERSION 3.16)
project(peer LANGUAGES C)

set(CMAKE_BUILD_TYPE Release)
set(PIGEONHOLE_TESTS ON CACHE BOOL "")
add_subdirectory(../../../../c library)

add_executable(peer peer.c)
target_compile_options(peer PRIVATE -Wall -Wextra)
target_link_libraries(peer PRIVATE pigeonhole::pigeonhole)

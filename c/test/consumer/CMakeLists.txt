# A user's project, which builds the program in SOURCE against an installed Pigeonhole.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES CXX)

find_package(pigeonhole 1 REQUIRED)
add_executable(consumer ${SOURCE})
target_compile_options(consumer PRIVATE -Wall -Wextra -pedantic -Werror)
target_link_libraries(consumer PRIVATE pigeonhole::pigeonhole)
set_target_properties(consumer PROPERTIES CXX_STANDARD 11)

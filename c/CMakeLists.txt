cmake_minimum_required(VERSION 3.16)

file(STRINGS src/version.h version_line REGEX "define VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(pigeonhole VERSION ${version} DESCRIPTION "Mailboxes, calls and topics in shared memory" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(PIGEONHOLE_TESTS "Build the tests" ${top_level})
if(top_level)
    option(BUILD_SHARED_LIBS "Build a shared library" ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(warnings -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes)
file(GLOB sources CONFIGURE_DEPENDS src/*.c)

add_library(pigeonhole ${sources})
add_library(pigeonhole::pigeonhole ALIAS pigeonhole)
target_include_directories(pigeonhole PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(pigeonhole PRIVATE _GNU_SOURCE)
target_compile_options(pigeonhole PRIVATE ${warnings} -fno-semantic-interposition)
target_link_libraries(pigeonhole PRIVATE -pthread)
set_target_properties(pigeonhole PROPERTIES
    C_STANDARD 11
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR})

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/pigeonhole)
install(TARGETS pigeonhole EXPORT pigeonhole)
install(FILES include/pigeonhole.h TYPE INCLUDE)
install(EXPORT pigeonhole NAMESPACE pigeonhole:: FILE pigeonholeConfig.cmake DESTINATION ${package_directory})
write_basic_package_version_file(pigeonholeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pigeonholeConfigVersion.cmake DESTINATION ${package_directory})

# The paths are relative to the file, so that they hold for any prefix that is chosen at install time.
file(RELATIVE_PATH includes_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/pigeonhole.pc.in pigeonhole.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pigeonhole.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PIGEONHOLE_TESTS)
    enable_testing()
    add_subdirectory(test)
endif()

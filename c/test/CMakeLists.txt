file(GLOB suites CONFIGURE_DEPENDS *_test.c)
add_executable(pigeonhole-tests harness.c inbox.c ${suites})
target_compile_definitions(pigeonhole-tests PRIVATE
    _GNU_SOURCE GOLDEN="${PROJECT_SOURCE_DIR}/../release-tests/src/test/resources/format-1")
target_compile_options(pigeonhole-tests PRIVATE ${warnings})
target_link_libraries(pigeonhole-tests PRIVATE pigeonhole -pthread)
set_target_properties(pigeonhole-tests PROPERTIES C_STANDARD 11)

foreach(suite ${suites})
    get_filename_component(name ${suite} NAME_WE)
    add_test(NAME ${name} COMMAND pigeonhole-tests /${name}.c)
endforeach()

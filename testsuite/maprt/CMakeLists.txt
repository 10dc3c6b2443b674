add_library(maprt_test_support STATIC reading.c)
target_link_libraries(maprt_test_support PUBLIC PkgConfig::CMOCKA)

foreach(part budget clock contexts faults pieces registers requests sas shadow)
  parlance_unit_test(maprt-${part} SOURCES ${part}_test.c fixture.c
    LIBRARIES maprt_requests maprt_events maprt_test_support)
endforeach()

add_test(NAME maprt-request-path
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/request_path.sh $<TARGET_OBJECTS:maprt_requests>
  COMMAND_EXPAND_LISTS)

# One program, preloaded, under each OpenMP runtime whose compiler is there.
parlance_unit_test(maprt-preload SOURCES preload_test.c LIBRARIES maprt_test_support)
target_compile_definitions(test-maprt-preload PRIVATE
  RUNTIME="$<TARGET_FILE:maprt>" ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(test-maprt-preload maprt)

parlance_shell_test(maprt-endings endings.sh)
parlance_shell_test(maprt-thinning thinning.sh)

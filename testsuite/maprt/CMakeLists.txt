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

# The same code under ThreadSanitizer. The quick path calls behind the compiler's back, so it is
# only there to be linked; the full path does all that it does.
include(CheckLinkerFlag)
check_linker_flag(C -fsanitize=thread HAS_THREAD_SANITIZER)
if(HAS_THREAD_SANITIZER AND NOT PARLANCE_SANITIZE AND NOT PARLANCE_FUZZ)
  get_target_property(requests maprt_requests SOURCES)
  get_target_property(events maprt_events SOURCES)
  set(raced ${requests} ${events} mpi/handles.c)
  list(TRANSFORM raced PREPEND ${PROJECT_SOURCE_DIR}/maprt/)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/maprt/quick_path.c PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-mgeneral-regs-only")
  add_library(maprt_raced OBJECT ${raced})
  target_compile_options(maprt_raced PUBLIC -O1 -g1 -fsanitize=thread)
  target_link_options(maprt_raced PUBLIC -fsanitize=thread
    LINKER:--wrap=system_reserve,--wrap=system_release)
  set_target_properties(maprt_raced PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_executable(test-maprt-races races_test.c fixture.c)
  target_link_libraries(test-maprt-races PRIVATE maprt_raced maprt_test_support)
  set_target_properties(test-maprt-races PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  parlance_shell_test(maprt-races races.sh $<TARGET_FILE:test-maprt-races>)
endif()

add_library(maprt_test_support STATIC reading.c)
target_link_libraries(maprt_test_support PUBLIC PkgConfig::CMOCKA)

# A copy of the runtime's tables, for sanitizers that libmaprt.so cannot have. The quick path calls
# behind the compiler's back, so it gets none.
get_target_property(requests maprt_requests SOURCES)
get_target_property(events maprt_events SOURCES)
set(copied ${requests} ${events} ${PROJECT_SOURCE_DIR}/maprt/adaptors/mpi/handles.c)
set_source_files_properties(${PROJECT_SOURCE_DIR}/maprt/counting/quick_path.c PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=all;-mgeneral-regs-only;-mno-red-zone")
add_library(maprt_sanitized OBJECT EXCLUDE_FROM_ALL ${copied})
target_link_libraries(maprt_sanitized PUBLIC maprt_arch)
set_target_properties(maprt_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

foreach(part budget clock contexts faults intervals log registers requests sas shadow suballocations
    unwind_cache waits)
  set(runtime maprt_requests maprt_events)
  if(PARLANCE_SANITIZE AND NOT part STREQUAL "registers")
    set(runtime maprt_sanitized)
  endif()
  parlance_unit_test(maprt-${part} SOURCES ${part}_test.c fixture.c
    LIBRARIES ${runtime} maprt_test_support)
endforeach()
target_sources(test-maprt-waits PRIVATE ${PROJECT_SOURCE_DIR}/maprt/adaptors/mpi/timing.c)
target_link_options(test-maprt-waits PRIVATE LINKER:--wrap=clock_consult_system)

add_test(NAME maprt-request-path
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/request_path.sh $<TARGET_OBJECTS:maprt_requests>
  COMMAND_EXPAND_LISTS)

# One program, preloaded, under each OpenMP runtime.
parlance_unit_test(maprt-preload SOURCES preload_test.c LIBRARIES maprt_test_support)
target_compile_definitions(test-maprt-preload PRIVATE
  RUNTIME="$<TARGET_FILE:maprt>" ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(test-maprt-preload maprt)

parlance_shell_test(maprt-allocators allocators.sh)
parlance_shell_test(maprt-children children.sh)
parlance_shell_test(maprt-stand-ins stand_ins.sh)
parlance_shell_test(maprt-streams streams.sh)
parlance_shell_test(maprt-endings endings.sh)
parlance_shell_test(maprt-debug-log debug_log.sh)

include(CheckLinkerFlag)
check_linker_flag(C -fsanitize=thread HAS_THREAD_SANITIZER)
if(NOT HAS_THREAD_SANITIZER)
  add_test(NAME maprt-races COMMAND sh -c "echo the library of ThreadSanitizer is missing && false")
elseif(NOT PARLANCE_SANITIZE AND NOT PARLANCE_FUZZ AND NOT PARLANCE_COVERAGE)
  target_compile_options(maprt_sanitized PUBLIC -O1 -g1 -fsanitize=thread)
  add_executable(test-maprt-races races_test.c fixture.c)
  target_link_libraries(test-maprt-races PRIVATE maprt_sanitized maprt_test_support)
  target_link_options(test-maprt-races PRIVATE -fsanitize=thread
    LINKER:--wrap=system_reserve,--wrap=system_release)
  set_target_properties(test-maprt-races PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  parlance_shell_test(maprt-races races.sh $<TARGET_FILE:test-maprt-races>)
endif()

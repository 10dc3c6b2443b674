# Helpers for every test. Each folder here that has a CMakeLists.txt is added.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# parlance_unit_test(NAME SOURCES file... [LIBRARIES target...])
# A cmocka program, built as the target test-NAME.
function(parlance_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} PkgConfig::CMOCKA)
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 FAIL_REGULAR_EXPRESSION " 0 test\\(s\\) run")
endfunction()

# parlance_shell_test(NAME SCRIPT [ARGUMENT...])
# A bash script that sources testsuite/check.sh.
function(parlance_shell_test name script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PARLANCE=${PROJECT_BINARY_DIR}/bin/parlance"
    SKIP_RETURN_CODE 77
    TIMEOUT 300)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# Builds under the sanitizers. `./dev sanitize` and `./dev fuzz` set these options.
option(PARLANCE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PARLANCE_FUZZ "The same, with the libFuzzer targets; needs Clang" OFF)
if(NOT PARLANCE_SANITIZE AND NOT PARLANCE_FUZZ)
  return()
endif()

add_compile_definitions(PARLANCE_FATAL_ASSERTIONS)

# The runtime is preloaded into programs that have no sanitizer's library, and stands in for their
# allocator. So it gets the checks that need no library, which stop at an illegal instruction.
set(preloaded $<BOOL:$<TARGET_PROPERTY:PARLANCE_PRELOADED>>)
set(traps -fsanitize=undefined -fsanitize-undefined-trap-on-error)
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
  -fno-omit-frame-pointer $<$<BOOL:${PARLANCE_FUZZ}>:-fsanitize=fuzzer-no-link>)
# As two shared libraries, gcc's sanitizers would not both write to the report's file.
set(linked_in $<$<C_COMPILER_ID:GNU>:-static-libasan> $<$<C_COMPILER_ID:GNU>:-static-libubsan>)
add_compile_options("$<$<NOT:${preloaded}>:${sanitizers}>" "$<${preloaded}:${traps}>")
add_link_options("$<$<NOT:${preloaded}>:${sanitizers};${linked_in}>")

function(parlance_sanitize_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  file(RELATIVE_PATH part ${PROJECT_SOURCE_DIR} ${folder})
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(part MATCHES "^maprt")
      set_target_properties(${target} PROPERTIES PARLANCE_PRELOADED ON)
    elseif(type STREQUAL "EXECUTABLE" AND NOT PARLANCE_FUZZ)
      target_link_libraries(${target} PRIVATE sanitizer-options)
    endif()
  endforeach()
  foreach(subfolder ${subfolders})
    parlance_sanitize_folder(${subfolder})
  endforeach()
endfunction()

function(parlance_sanitize_targets)
  add_library(sanitizer-options OBJECT testsuite/sanitizer_options.c)
  target_compile_definitions(sanitizer-options PRIVATE REPORTS="${PROJECT_BINARY_DIR}/reports")
  parlance_sanitize_folder(${PROJECT_SOURCE_DIR})
  # As one unoptimised unit, which reads Clang's headers once. Clang may lack the types' own names.
  set_target_properties(parlance-pass PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 DISABLE_PRECOMPILE_HEADERS ON)
  target_compile_options(parlance-pass PRIVATE -O0 -fno-sanitize=vptr)
endfunction()
cmake_language(DEFER CALL parlance_sanitize_targets)

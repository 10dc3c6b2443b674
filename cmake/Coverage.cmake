# Builds the C code so that it counts the lines it runs. `./dev coverage` sets this option.
option(PARLANCE_COVERAGE "Build for gcov; needs gcc" OFF)
if(NOT PARLANCE_COVERAGE)
  return()
endif()

# The quick path runs for every probe, where shared counters would change what the tests measure.
set(counting --coverage -O0 -g1 -fprofile-update=atomic -fprofile-exclude-files=maprt/counting/quick_path)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${counting}>")
add_link_options($<$<LINK_LANGUAGE:C>:--coverage>)

function(parlance_cover_endings)
  target_sources(parlance PRIVATE ${PROJECT_SOURCE_DIR}/testsuite/coverage/command_endings.c)
  target_link_options(parlance PRIVATE LINKER:--wrap=_exit,--wrap=raise)
  target_sources(maprt PRIVATE ${PROJECT_SOURCE_DIR}/testsuite/coverage/runtime_ending.c)
endfunction()
cmake_language(DEFER CALL parlance_cover_endings)

parlance_unit_test(wrapper-command SOURCES command.c LIBRARIES wrapper)

foreach(family gcc clang)
  foreach(script calls fallbacks sources systems)
    parlance_shell_test(wrapper-${script}-${family} ${script}.sh ${family})
  endforeach()
endforeach()
parlance_shell_test(wrapper-caches caches.sh gcc)

add_executable(describe-flags describe_flags.c)
target_link_libraries(describe-flags PRIVATE wrapper)
set_target_properties(describe-flags PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
parlance_shell_test(wrapper-options options.sh $<TARGET_FILE:describe-flags>)

parlance_unit_test(wrapper-command SOURCES command.c LIBRARIES wrapper)

foreach(family gcc clang)
  foreach(script calls fallbacks sources systems)
    parlance_shell_test(wrapper-${script}-${family} ${script}.sh ${family})
  endforeach()
endforeach()

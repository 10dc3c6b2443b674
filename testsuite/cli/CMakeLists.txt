foreach(test bad-input outputs privacy dispatch run typed-files doctor help unprivileged)
  parlance_shell_test(cli-${test} ${test}.sh)
endforeach()

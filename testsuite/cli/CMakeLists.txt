foreach(test bad-input dispatch run typed-files doctor help unprivileged)
  parlance_shell_test(cli-${test} ${test}.sh)
endforeach()

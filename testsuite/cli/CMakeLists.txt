foreach(test bad-input dispatch run)
  parlance_shell_test(cli-${test} ${test}.sh)
endforeach()

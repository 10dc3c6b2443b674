foreach(test bad-input dispatch run typed-files)
  parlance_shell_test(cli-${test} ${test}.sh)
endforeach()

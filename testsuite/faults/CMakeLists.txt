foreach(test damage disk kills memory rebuilds runs)
  parlance_shell_test(faults-${test} ${test}.sh)
endforeach()

foreach(test damage disk kills memory places rebuilds runs tasks)
  parlance_shell_test(faults-${test} ${test}.sh)
endforeach()

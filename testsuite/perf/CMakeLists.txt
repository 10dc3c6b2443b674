foreach(test kernel counters)
  parlance_shell_test(perf-${test} ${test}.sh)
endforeach()

foreach(test measurement program example)
  parlance_shell_test(steering-${test} ${test}.sh)
endforeach()

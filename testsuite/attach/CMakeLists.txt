foreach(test names harmless refusals)
  parlance_shell_test(attach-${test} ${test}.sh)
endforeach()

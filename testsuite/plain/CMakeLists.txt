foreach(test runtime names fortran members callers)
  parlance_shell_test(plain-${test} ${test}.sh)
endforeach()
parlance_shell_test(plain-debug-files debug_files.sh)

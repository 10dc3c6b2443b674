foreach(part runtimes waits memory)
  parlance_shell_test(openmp-${part} ${part}.sh)
endforeach()

foreach(mpi openmpi mpich)
  parlance_shell_test(mpi-${mpi} jobs.sh ${mpi})
endforeach()
parlance_shell_test(mpi-without without.sh)

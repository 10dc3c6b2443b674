# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Short MPI messages between two ranks, or $RANKS.

GROUP=events

fetch_source() { copy_own_source pingpong.c; }

NEEDS=(mpicc.openmpi mpirun.openmpi)

build_program() {
  # shellcheck disable=SC2046 # Each prints several flags.
  "$@" -O2 -g $(mpicc.openmpi --showme:compile) -o pingpong pingpong.c $(mpicc.openmpi --showme:link)
}

# Shared memory only, which also spares the start-up a search for networks.
set_command() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  LAUNCHER=(mpirun.openmpi --oversubscribe --mca pml ob1 --mca btl 'self,vader' -np "${RANKS:-2}")
  COMMAND=(./pingpong "$(percent_of 2000000 "$1")")
}

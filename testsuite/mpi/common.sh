# shellcheck shell=bash
# What the tests of one MPI share. Their first argument is openmpi or mpich.
source "$(dirname "$0")/../check.sh"

MPI=$1
MPICC=mpicc.$MPI
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_WAIT_POLICY=passive
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1
# shellcheck disable=SC2034 # The tests use it.
MPIRUN=("mpirun.$MPI" -np)

# expect_bytes PROFILE: the input lists each named array's bytes sent, received, and in files.
expect_bytes() {
  "$PARLANCE" report "$1" --format json 2>"$ERR" |
    jq -r '.rows[] | select((.name | startswith("(") | not) and .sent_bytes + .received_bytes + .io_bytes > 0)
      | "\(.name) \(.sent_bytes) \(.received_bytes) \(.io_bytes)"' | sort >bytes
  diff - bytes
}

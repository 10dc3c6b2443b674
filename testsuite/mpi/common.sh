# shellcheck shell=bash
# What the tests of one MPI share. Their first argument is openmpi or mpich.
source "$(dirname "$0")/../check.sh"

MPI=$1
MPICC=mpicc.$MPI
source "$HERE/environment.sh"
export OMP_WAIT_POLICY=passive
MPIRUN=("mpirun.$MPI" -np)

# profile_job PROGRAM RANKS [FLAG...]: of programs/PROGRAM.c, into PROGRAM.parlance.
profile_job() {
  "$PARLANCE" "$MPICC" "${@:3}" "$HERE/programs/$1.c" -o "$1"
  expect_status 0 "$PARLANCE" run "${MPIRUN[@]}" "$2" "./$1"
}

# expect_bytes PROFILE: the input lists each named array's bytes sent, received, and in files.
expect_bytes() {
  "$PARLANCE" report "$1" --format json 2>"$ERR" |
    jq -r '.rows[] | select((.name | startswith("(") | not) and .sent_bytes + .received_bytes + .io_bytes > 0)
      | "\(.name) \(.sent_bytes) \(.received_bytes) \(.io_bytes)"' | sort >bytes
  diff - bytes
}

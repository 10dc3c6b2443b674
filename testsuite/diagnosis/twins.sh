# shellcheck shell=bash
# Builds and runs the two twins of a program in programs/: `faulty`, and `repaired` by -DREPAIRED.
#
# A program is named after its property, up to the first dot. Its argument multiplies its work.
#   // ranks: N               it is an MPI program
#   // env: NAME=VALUE        for both twins
#   // repaired-env: NAME=VALUE
#   // expect: FILTER         true, in jq, of the faulty twin's worst finding of the property
#   ... // @TAG               names its line, for at("TAG")

source "$ROOT/testsuite/mpi/environment.sh"

# twin_comments SOURCE KEY
twin_comments() { sed -n "s|^ *// $2: ||p" "$1"; }

property_of() { basename "$1" | cut -d . -f 1; }

# build_twin SOURCE TWIN OUTPUT [WRAPPER]
build_twin() {
  local compiler=gcc
  [[ $1 != *.cpp ]] || compiler=g++
  [[ ! $(twin_comments "$1" ranks) ]] || compiler=mpicc.openmpi
  "${@:4}" $compiler -O2 -g -fopenmp "-D${2^^}" "$1" -o "$3" -lm
}

# twin_launcher SOURCE TWIN: sets the array TWIN_LAUNCHER, which goes in front of the program.
twin_launcher() {
  local ranks
  ranks=$(twin_comments "$1" ranks)
  read -ra TWIN_LAUNCHER <<<"env OMP_NUM_THREADS=2 $(twin_comments "$1" env | xargs)"
  # shellcheck disable=SC2207 # Each word is a setting.
  [[ $2 == faulty ]] || TWIN_LAUNCHER+=($(twin_comments "$1" repaired-env))
  [[ ! $ranks ]] || TWIN_LAUNCHER+=(mpirun.openmpi -np "$ranks")
}

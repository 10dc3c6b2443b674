# shellcheck shell=bash
# Builds and runs the two versions of a program in programs/: `faulty`, and `repaired` by -DREPAIRED.
#
# A program is named after its property, up to the first dot. Its argument multiplies its work.
#   // ranks: N               it is an MPI program
#   // env: NAME=VALUE        for both versions
#   // repaired-env: NAME=VALUE
#   // expect: FILTER         true, in jq, of the faulty version's worst finding of the property
#   ... // @TAG               names its line, for at("TAG")

source "$ROOT/testsuite/mpi/environment.sh"

# comments_of SOURCE KEY
comments_of() { sed -n "s|^ *// $2: ||p" "$1"; }

property_of() { basename "$1" | cut -d . -f 1; }

# build_version SOURCE VERSION OUTPUT [WRAPPER]
build_version() {
  local compiler=gcc
  [[ $1 != *.cpp ]] || compiler=g++
  [[ ! $(comments_of "$1" ranks) ]] || compiler=mpicc.openmpi
  "${@:4}" $compiler -O2 -g -fopenmp "-D${2^^}" "$1" -o "$3" -lm
}

# version_launcher SOURCE VERSION: sets the array VERSION_LAUNCHER, which goes in front of the program.
version_launcher() {
  local ranks
  ranks=$(comments_of "$1" ranks)
  read -ra VERSION_LAUNCHER <<<"env OMP_NUM_THREADS=2 $(comments_of "$1" env | xargs)"
  # shellcheck disable=SC2207 # Each word is a setting.
  [[ $2 == faulty ]] || VERSION_LAUNCHER+=($(comments_of "$1" repaired-env))
  [[ ! $ranks ]] || VERSION_LAUNCHER+=(mpirun.openmpi -np "$ranks")
}

# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Inner loops of five iterations, with a gather.

GROUP=kernels

fetch_source() { copy_own_source sparse.c; }

build_program() { "$@" -O2 -g -fopenmp -o sparse sparse.c; }

set_command() { COMMAND=(./sparse "$(percent_of 1500 "$1")"); }

# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Long loops that wait for memory.

GROUP=kernels

fetch_source() { copy_own_source streaming.c; }

build_program() { "$@" -O3 -g -fopenmp -o streaming streaming.c; }

set_command() { COMMAND=(./streaming "$(percent_of 100 "$1")"); }

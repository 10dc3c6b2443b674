# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Binary search, in small functions.

GROUP=kernels

fetch_source() { copy_own_source lookup.c; }

build_program() { "$@" -O2 -g -fopenmp -o lookup lookup.c; }

set_command() { COMMAND=(./lookup "$(percent_of 3500000 "$1")"); }

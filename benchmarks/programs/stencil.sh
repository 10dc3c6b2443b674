# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# A loop nest that vectorises, with inner loops of a hundred iterations.

GROUP=kernels

fetch_source() { copy_own_source stencil.c; }

build_program() { "$@" -O3 -g -fopenmp -o stencil stencil.c; }

set_command() { COMMAND=(./stencil "$(percent_of 3000 "$1")"); }

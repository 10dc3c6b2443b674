# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# A loop nest that vectorises, with inner loops of a hundred iterations.

fetch_source() { copy_own_source stencil.c; }

build_program() { "$@" -O3 -g -fopenmp -o stencil stencil.c; }

set_command() { COMMAND=(./stencil "$(percent_of 3000 "$1")"); }

# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# Fine-grained parallel regions and barriers.

fetch_source() { copy_own_source regions.c; }

build_program() { "$@" -O2 -g -fopenmp -o regions regions.c; }

set_command() { COMMAND=(./regions "$(percent_of 300000 "$1")"); }

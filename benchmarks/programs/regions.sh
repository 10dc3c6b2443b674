# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Fine-grained parallel regions and barriers.

GROUP=events

fetch_source() { copy_own_source regions.c; }

build_program() { "$@" -O2 -g -fopenmp -o regions regions.c; }

set_command() { COMMAND=(./regions "$(percent_of 500000 "$1")"); }

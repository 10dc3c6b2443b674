# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Fine-grained tasks.

GROUP=events

fetch_source() { copy_own_source tasks.c; }

build_program() { "$@" -O2 -g -fopenmp -o tasks tasks.c; }

set_command() { COMMAND=(./tasks "$(percent_of 1200 "$1")"); }

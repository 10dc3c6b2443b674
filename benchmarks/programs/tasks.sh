# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# Fine-grained tasks.

fetch_source() { copy_own_source tasks.c; }

build_program() { "$@" -O2 -g -fopenmp -o tasks tasks.c; }

set_command() { COMMAND=(./tasks "$(percent_of 500 "$1")"); }

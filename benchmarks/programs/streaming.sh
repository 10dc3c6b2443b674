# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# Long loops that wait for memory.

fetch_source() { copy_own_source streaming.c; }

build_program() { "$@" -O3 -g -fopenmp -o streaming streaming.c; }

set_command() { COMMAND=(./streaming "$(percent_of 100 "$1")"); }

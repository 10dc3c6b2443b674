# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# Binary search, in small functions.

fetch_source() { copy_own_source lookup.c; }

build_program() { "$@" -O2 -g -fopenmp -o lookup lookup.c; }

set_command() { COMMAND=(./lookup "$(percent_of 3500000 "$1")"); }

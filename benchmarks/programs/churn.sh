# shellcheck shell=bash disable=SC2034 # COMMAND is read by the driver.
# Small blocks, allocated and freed at a high rate.

fetch_source() { copy_own_source churn.c; }

build_program() { "$@" -O2 -g -fopenmp -o churn churn.c; }

set_command() { COMMAND=(./churn "$(percent_of 40000000 "$1")"); }

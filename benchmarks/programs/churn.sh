# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# Small blocks, allocated and freed at a high rate.

GROUP=events

fetch_source() { copy_own_source churn.c; }

build_program() { "$@" -O2 -g -fopenmp -o churn churn.c; }

set_command() { COMMAND=(./churn "$(percent_of 9000000 "$1")"); }

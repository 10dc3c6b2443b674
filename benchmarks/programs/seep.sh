# shellcheck shell=bash disable=SC2034 # The driver reads these variables.
# The example: a sparse solver that waits for memory.

GROUP=kernels

fetch_source() { cp "$ROOT"/examples/seep/{*.c,*.h,Makefile} .; }

build_program() { make -s CC="$*"; }

set_command() { COMMAND=(./seep "$(percent_of 12 "$1")"); }

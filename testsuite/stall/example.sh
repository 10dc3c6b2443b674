#!/usr/bin/env bash
# The example builds out of tree, and its result does not depend on the number of threads.
source "$(dirname "$0")/../check.sh"

make -s -f "$ROOT/examples/seep/Makefile" CC=gcc CFLAGS='-O2 -Wall -Wextra -Werror'
OMP_NUM_THREADS=1 ./seep 3 2000 >one
OMP_NUM_THREADS=3 ./seep 3 2000 >three
cmp one three
expect_match '^ +4 +0\.0*[1-9]' one
expect_refusal 'usage: seep' ./seep many

#!/usr/bin/env bash
# The user's Clang need not be the one that the pass was built with. A copy of the headers stands in.
source "$(dirname "$0")/../check.sh"

mkdir other
cp -r "$(clang-19 -print-resource-dir)/include" other
cat >atomic.c <<'END'
#include <stdatomic.h>
atomic_int counters[4];
void count(int i) { atomic_fetch_add(&counters[i], 1); }
int main(int argc, char **argv) { count(argc); }
END
expect_status 0 "$PARLANCE" clang-19 -resource-dir "$PWD/other" -c atomic.c
gcc atomic.o -o atomic
expect_json '.rows[0].functions_instrumented == 2' "$PARLANCE" map atomic --view units --format json

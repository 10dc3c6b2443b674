# shellcheck shell=bash
# Finds out, without Parlance, what perf may do here.

gcc "$ROOT/testsuite/perf/programs/may_sample.c" -o "$SCRATCH/may-sample"

need_perf() { "$SCRATCH/may-sample" || skip "perf events are denied"; }

sees_kernel() { "$SCRATCH/may-sample" kernel && grep -qm1 '^0*[1-9a-f]' /proc/kallsyms; }

#!/usr/bin/env bash
# Arrays from OpenMP's allocators have their own names, sizes and exact bytes.
source "$(dirname "$0")/../check.sh"

# expect_arrays COMPILER WANTED, in which each array has its size and its bytes written.
expect_arrays() {
  "$PARLANCE" "$1" -O2 -fopenmp "$HERE/programs/memory.c" -o memory
  expect_status 0 "$PARLANCE" run -o p.parlance ./memory
  expect_report "[.rows[] | select(.bytes_written > 0 and .exact)
    | {(.name): [.size_bytes, .bytes_written]}] | add == {$2}" p.parlance
}

BOTH='tiny: [80, 80], heat: [8000, 8000], huge: [2400000, 2400000], zeroed: [8800, 8800],
  aligned: [9600, 9600], both: [10400, 10400], grown: [11200, 11200], again: [4000, 12000],
  own: [6400, 12800]'

test_libgomp() { expect_arrays gcc "$BOTH"; }

test_libomp() {
  expect_arrays clang-19 "$BOTH, declared: [13600, 13600], little: [160, 160],
    pooled: [14400, 14400], cleared: [15200, 15200], lined: [16000, 16000], moved: [16800, 16800]"
}

run_tests

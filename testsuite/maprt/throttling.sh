#!/usr/bin/env bash
# The budget throttles a hot probe and says so, unless the user wants exact counts.
source "$(dirname "$0")/../check.sh"

expect_table() {
  expect_json "any(.rows[]; .name == \"table\" and $1)" "$PARLANCE" report p.parlance --format json
}

test_a_hot_probe_is_throttled_unless_exact() {
  "$PARLANCE" gcc -O2 "$HERE/programs/hot_probe.c" -o prog
  PARLANCE_BUDGET=0.0001 expect_status 0 "$PARLANCE" run -o p.parlance ./prog
  expect_table '(.exact | not) and (.bytes_read - 40000000 | fabs) < 400000'
  PARLANCE_BUDGET=0.0001 PARLANCE_EXACT=1 expect_status 0 "$PARLANCE" run -o p.parlance ./prog
  expect_table '.exact and .bytes_read == 40000000'
}

run_tests

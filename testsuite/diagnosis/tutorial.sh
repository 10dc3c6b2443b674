#!/usr/bin/env bash
# The tutorial's commands work, the example has the faults that it shows, and its patch mends them.
source "$(dirname "$0")/../check.sh"
source "$HERE/versions.sh"
need_two_processors

cp "$ROOT"/examples/seep/{*.c,*.h,Makefile,advice.patch} .
PATH=$(dirname "$PARLANCE"):$PATH

# run_block N: the tutorial's Nth block of commands.
run_block() {
  awk -v wanted="$1" '/^```/ { inside = $0 == "```sh" && ++blocks == wanted; next } inside' \
    "$ROOT/docs/tutorial.md" >block
  [[ -s block ]] || fail "the tutorial has no block $1"
  expect_status 0 bash -e block
}

faults='[.rows[] | select(.property == "load-imbalance" and .line == 14
  or .property == "unused-fields" and .array == "bed.pores"
  or .property == "allocation-churn" and .array == "inflow")] | length'

run_block 1
expect_match 'the top findings' "$ERR"
grep -E '^ +[1-4] +0\.' "$OUT" >before
expect_json "$faults == 3" parlance diagnose --format json
run_block 2
grep -E '^ +[1-4] +0\.' "$OUT" | cmp - before
expect_json "$faults == 0" parlance diagnose --format json
run_block 3

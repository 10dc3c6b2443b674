#!/usr/bin/env bash
# However a run ends, its profile is there and says what it lacks.
source "$(dirname "$0")/../check.sh"

SOURCE=$HERE/programs/endings.c
ulimit -c 0

expect_filled() {
  expect_json 'any(.rows[]; .name == "filled" and .bytes_written == 8000)' \
    "$PARLANCE" report p.parlance --format json
}

test_counts_survive_every_ending() {
  "$PARLANCE" gcc -O2 "$SOURCE" -o prog
  expect_status 0 "$PARLANCE" run -o p.parlance ./prog jump
  expect_filled
  expect_status 3 "$PARLANCE" run -o p.parlance ./prog _exit
  expect_filled
  for signal in 6 9 11; do
    expect_status $((128 + signal)) "$PARLANCE" run -o p.parlance ./prog "$signal"
    expect_match "signal $signal" "$ERR"
    expect_filled
  done
}

test_static_program_says_why_it_is_empty() {
  "$PARLANCE" gcc -static "$SOURCE" -o prog
  expect_status 3 "$PARLANCE" run -o p.parlance ./prog _exit
  expect_match 'statically' "$ERR"
}

test_fallback_gives_its_reason() {
  PARLANCE_PASS=/bin/false "$PARLANCE" gcc "$SOURCE" -o prog
  expect_status 0 "$PARLANCE" run -o p.parlance ./prog 0
  expect_match 'No file of the program could be instrumented' "$ERR"
  expect_no_match 'rebuild it' "$ERR"
}

run_tests

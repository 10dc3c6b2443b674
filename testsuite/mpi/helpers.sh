#!/usr/bin/env bash
# Which processes and threads count as the program's.
source "$(dirname "$0")/../check.sh"

BUSY=$PWD/busy
gcc -g "$HERE/programs/busy.c" -o "$BUSY"

# expect_programs NAMES PROFILE
expect_programs() {
  expect_json "[.rows[].program | sub(\".*/\"; \"\")] | sort | join(\" \") == \"$1\"" \
    "$PARLANCE" report "$2" --view threads --format json
}

test_a_script_around_a_plain_program_is_left_out() {
  expect_status 0 "$PARLANCE" run -o run.parlance timeout 60 sh -c "$BUSY; true"
  expect_programs busy run.parlance
}

test_a_launcher_is_left_out_however_busy() {
  cp "$BUSY" orted
  expect_status 0 "$PARLANCE" run -o run.parlance sh -c "./orted; $BUSY; true"
  expect_programs busy run.parlance
}

test_a_program_that_only_sleeps_stays() {
  expect_status 0 "$PARLANCE" run -o run.parlance sleep 0.1
  expect_programs sleep run.parlance
}

run_tests

#!/usr/bin/env bash
# Which processes and threads count as the program's.
source "$(dirname "$0")/../check.sh"

BUSY=$PWD/busy
gcc -g "$HERE/programs/busy.c" -o "$BUSY"

# expect_programs NAMES PROFILE
expect_programs() {
  expect_report "[.rows[].program | sub(\".*/\"; \"\")] | sort | join(\" \") == \"$1\"" "$2" \
    --view threads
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

test_an_unknown_mpi_gives_null() {
  echo 'int PMPI_Init(void) { return 0; }' | gcc -shared -fPIC -xc - -o libmpi.so.99
  "$PARLANCE" gcc "$HERE/programs/busy.c" -Wl,--no-as-needed "$PWD/libmpi.so.99" -o unknown
  expect_status 0 "$PARLANCE" run ./unknown
  expect_match "No MPI call of this job was seen" "$ERR"
  expect_report 'all(.rows[]; .sent_bytes == null)' unknown.parlance
}

test_a_program_that_only_sleeps_stays() {
  expect_status 0 "$PARLANCE" run -o run.parlance sleep 0.1
  expect_programs sleep run.parlance
}

# expect_sleepers COMPILER...
expect_sleepers() {
  gcc -O1 -shared -fPIC "$HERE/programs/pool.c" -o libpool.so
  "$@" -g "$HERE/programs/sleepers.cpp" "$PWD/libpool.so" -o sleepers
  expect_status 0 "$PARLANCE" run ./sleepers
  # The program's four threads, and the working part of one of the library's.
  expect_report '[.rows[].seconds] | sort | length == 5 and .[0] > 0 and .[1] - .[0] > 0.15 and .[1] > 0.25' \
    sleepers.parlance --view threads
  local total
  total=$(jq '[.rows[].seconds] | add' "$OUT")
  expect_report "[.rows[].seconds] | add - $total | fabs < 0.001" sleepers.parlance
}

test_a_librarys_sleep_is_left_out() { expect_sleepers "$PARLANCE" g++; }
test_so_it_is_beside_a_plain_program() { expect_sleepers g++; }

run_tests

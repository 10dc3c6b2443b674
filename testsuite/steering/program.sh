#!/bin/bash
# Steering the schedule, the team and the parameters of a program, and what is refused.
source "$(dirname "$0")/common.sh"
build plain gcc

steer_the_schedule() {
  start "$SCRATCH/$1"
  await '.schedule == "static" and .threads == 2'
  steer threads 1
  advance
  steer threads 2
  advance
  steer schedule dynamic,2
  advance
  steer schedule static,1
  advance
  stop
  expect_match '^01010101 ' result
  expect_match 'Steering made 4 changes' summary
  expect_view changes '[.rows[] | [.what, .old, .new]] == [["threads", "2", "1"],
    ["threads", "1", "2"], ["schedule", "static", "dynamic,2"], ["schedule", "dynamic,2", "static,1"]]
    and all(.rows[]; .region_seconds_before > 0 and .region_seconds_after > 0
      and .wait_share_after >= 0)'
}

test_schedule_with_gcc() { steer_the_schedule plain; }

test_schedule_with_clang() {
  build clang "$PARLANCE" clang-19
  steer_the_schedule clang
}

test_a_larger_team_must_be_forced() {
  start "$SCRATCH/plain"
  refused 'out of range: the program chose 2' threads 4
  steer threads 4 --force
  advance
  stop
  expect_match '^00112233 ' result
}

test_parameters_change_only_at_points() {
  start "$SCRATCH/plain" in-a-child
  await '.parameters[0] == {name: "depth", type: "integer", value: 3, least: -2, most: 9}
    and .parameters[4].choices == ["jacobi", "seidel"]'
  steer set depth -2
  steer set seed 1099511627776
  steer set damping 0.25
  steer set method seidel
  touch hold
  advance
  expect_json '.outcome == "pending"' "$PARLANCE" steer "$RUN" set verbose on --wait 0.1 --format json
  advance
  await '.parameters[3].value == false'
  rm hold
  await '.parameters[3].value'
  stop
  expect_match '^00001111 -2 1099511627776 0.25 1 1 changes=5 ' result
  expect_view changes '.rows[3] | .what == "method" and .old == "jacobi" and .new == "seidel"'
}

test_a_refusal_changes_nothing() {
  start --keep-segments kept "$SCRATCH/plain"
  refused "from -2 to 9, not '10'" set depth 10
  refused "whole number" set depth 1.5
  refused "from 0.1 to 1, not 'nan'" set damping nan
  refused "true or false" set verbose 2
  refused "one of jacobi" set method sor
  refused "no parameter 'gone'" set gone 1
  refused "no schedule 'fast'" schedule fast
  refused "no schedule ''" schedule ''
  refused "a chunk is" schedule dynamic,0
  refused "takes no chunk" schedule auto,2
  refused "a team has 1 to" threads 0
  refused "no probes to focus" focus cells
  refused "1 to 127 bytes" phase "$(printf '%0200d' 0)"
  refused "no action 'jump'" jump
  refused "takes a name and a value" set depth
  refused "goes with 'threads'" pause --force
  expect_refusal "$$" "$PARLANCE" steer $$ pause
  [[ ! -e kept/control ]] || fail "an order was written"
  stop
  expect_match '^00001111 3 1 0.5 0 0 changes=0 ' result
}

test_the_header_is_strict_and_needs_no_runtime() {
  echo '#include <parlance.h>
    int main(void) { int n = 1; parlance_expose_int("n", &n, 0, 2); return parlance_steering_point(); }' >h.c
  for compiler in 'gcc -std=c89' 'gcc -std=c89 -DPARLANCE_DISABLE' 'g++ -x c++ -std=c++98'; do
    $compiler -pedantic -Wall -Wextra -Werror -I"$ROOT/include" h.c -o h
    ./h
  done
}

run_tests

#!/usr/bin/env bash
# The benchmark driver, with a stand-in for parlance and programs that take no time.
source "$(dirname "$0")/../check.sh"

bench() { PARLANCE_BUILD_DIR=$PWD PARLANCE=$PWD/stand-in "$ROOT/benchmarks/run" "$@"; }

# write_program SHELL_COMMAND: the stand-in sets $PROFILED under `run`.
write_program() {
  # shellcheck disable=SC2016 # The stand-in expands these.
  printf '#!/bin/sh\nshift 4; PROFILED=yes exec "$@"\n' >stand-in
  chmod +x stand-in
  printf 'fetch_source() { :; }; build_program() { :; }; set_command() { COMMAND=(sh -c %q); }\n' \
    "$1" >tiny.sh
}

test_prints_a_row_of_ratios() {
  write_program 'echo same'
  expect_status 0 bench --rounds 2 --compiler gcc tiny.sh
  expect_match '^tiny +gcc +[0-9.]+ s( +[0-9.]+){3}$' "$OUT"
  expect_equal 8 "$(wc -l <bench/tiny-gcc/times)"
}

test_refuses_outputs_that_differ() {
  write_program 'printenv PROFILED; true'
  expect_status 1 bench --rounds 1 --compiler gcc tiny.sh
  expect_match 'profiled.0.out differs' "$ERR"
}

test_refuses_a_run_that_fails() {
  write_program 'exit 3'
  expect_status 1 bench --rounds 1 --compiler gcc tiny.sh
  expect_match 'exited with status 3' "$ERR"
  expect_no_match '^tiny' "$OUT"
}

test_times_a_pair() {
  expect_status 0 bench --rounds 2 --pair 'echo a >>order' 'echo b >>order'
  expect_match 'ratio [0-9.]+$' "$OUT"
  expect_equal 'a a b a b a' "$(xargs <order)"
}

test_takes_the_median_of_ratios_within_rounds() {
  source "$ROOT/benchmarks/timing.sh"
  printf '%s\n' '0 a 10' '0 b 20' '1 b 300' '1 a 100' '2 a 1' '2 b 50' >'times'
  expect_equal 3.00 "$(median_ratio . b a)"
}

test_scores_accuracy_with_ties_only_within_noise() {
  source "$ROOT/benchmarks/accuracy.sh"
  printf '%s\n' 'clear a .9 .01' 'clear b .1 .01' 'close a .32 .02' 'close b .3 .02' \
    'missed a .4 .01' 'missed b .3 .01' 'unseen a .5 .01' >'true'
  printf '%s\n' 'clear none 6 0' 'clear a 3 2' 'clear b 1 0' 'close b 1 1' 'missed b 1 1' >profiled
  score_accuracy . >score
  expect_equal 'right tie WRONG WRONG' "$(awk '{ print $2 }' score | xargs)"
  expect_match '^clear +right +a +90 +30 +20 +b +10 +10 +0$' score
  sum_up_accuracy score >summary
  expect_match 'first in 2 of 4 kernels \(50 %\), 1 of them ties' summary
}

test_refuses_bad_arguments() {
  expect_refusal 'whole number' bench --rounds 0
  expect_refusal "no program 'absent'" bench absent
  expect_refusal 'two commands' bench --pair true
  expect_refusal 'run ./dev build' bench seep
}

run_tests

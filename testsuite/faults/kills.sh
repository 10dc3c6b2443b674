#!/usr/bin/env bash
# `parlance run` is killed, during the run or during the merge.
source "$(dirname "$0")/subject.sh"
build_meddler

ADVICE='an earlier run did not get to write its profile; recover it with'

signalled_in_merge() { MEDDLE_SIGNAL=$1 LD_PRELOAD=$SCRATCH/meddle.so "$PARLANCE" run "$SUBJECT"; }

expect_recovery() {
  expect_unharmed subject.parlance
  expect_status 0 "$PARLANCE" run -o other true
  expect_one_line "$ADVICE"
  expect_status 0 "$PARLANCE" report
  expect_one_line "$ADVICE"
  follow_advice
  expect_whole subject.parlance
  expect_unharmed subject.1.parlance
  expect_status 0 "$PARLANCE" run -o "$SCRATCH/next" true
  [[ ! -e $(cat "$SCRATCH/advised") ]] || fail "the segments outlast their recovery"
  expect_listing 'other subject.1.parlance subject.parlance'
}

test_sigkill_during_the_run() {
  cp "$EARLIER" subject.parlance
  mkfifo output
  cat output >"$OUT" &
  local reader=$!
  OUT=output start_paused "$PARLANCE" run
  "$PARLANCE" report 2>&1 | expect_no_match "$ADVICE" -
  kill -KILL "$RUN"
  mkdir go
  wait "$reader"
  finish_paused 137
  rm output
  expect_own_output
  expect_recovery
}

test_sigkill_during_the_merge() {
  expect_status 137 signalled_in_merge 9
  expect_own_output
  expect_refusal "$ADVICE" "$PARLANCE" report
  cp "$EARLIER" subject.parlance
  expect_recovery
}

# As when the kernel runs out of memory and picks the largest process.
test_sigkill_of_the_merging_child() {
  MEDDLE_CHILD=1 expect_own_result signalled_in_merge 9
  expect_one_line 'the merge was ended \(Killed\)'
  follow_advice
  expect_whole subject.parlance
}

test_sigterm_during_the_run() {
  cp "$EARLIER" subject.parlance
  start_paused "$PARLANCE" run
  kill -TERM "$RUN"
  eventually test -e subject.1.parlance
  finish_paused 143
  expect_one_line 'ended by signal 15'
  expect_unharmed subject.1.parlance
  expect_listing 'subject.1.parlance subject.parlance'
}

test_sigterm_during_the_merge() {
  expect_own_result signalled_in_merge 15
  expect_whole subject.parlance
  expect_listing subject.parlance
}

test_a_killed_rank_takes_its_program_along() {
  mkfifo output
  cat output >"$OUT" &
  local reader=$!
  OUT=output start_paused env PMI_RANK=0 PMI_SIZE=2 "$PARLANCE" run
  kill -KILL "$RUN"
  wait "$reader"
  expect_empty "$(cat "$OUT")"
}

run_tests

#!/bin/bash
# Pausing, focusing, phases and snapshots, and the files behind them.
source "$(dirname "$0")/common.sh"
build subject "$PARLANCE" gcc

array() { echo "(.rows[] | select(.name == \"$1\"))"; }

snapshot() {
  advance
  expect_status 0 "$PARLANCE" steer "$RUN" snapshot -o "$1"
}

test_a_paused_run_records_only_allocations() {
  start --paused "$SCRATCH/subject" in-a-child
  await '.regions > 30'
  stop
  expect_view arrays "$(array cells) | .bytes_read == null and .size_bytes == 80000 and .exact == false"
  expect_view arrays '(.coverage[] | select(.what == "paused").share) > 0.95
    and ([.coverage[].share] | add - 1 | fabs) < 1e-6'
  expect_view threads 'all(.rows[]; .samples == 0 and .wait_seconds == 0)'
  expect_match 'paused from the start' summary
}

test_focus_pause_and_resume() {
  start --paused "$SCRATCH/subject"
  refused "no array or function 'nothing'" focus nothing
  steer focus cells
  snapshot array.parlance
  expect_view arrays "$(array cells).bytes_read > 0 and $(array spare).bytes_written == null" array.parlance
  steer focus refill
  snapshot first.parlance
  snapshot second.parlance
  expect_view arrays "$(array spare).bytes_written > 0" first.parlance
  local cells spare
  cells=$(jq "$(array cells).bytes_read" "$OUT") spare=$(jq "$(array spare).bytes_written" "$OUT")
  expect_view arrays "$(array cells).bytes_read == $cells and $(array spare).bytes_written > $spare" \
    second.parlance
  steer focus sweep --add
  steer pause
  await '.measurement == "paused"'
  steer resume
  await '.measurement == "coarse" and .focus == "refill, sweep"'
  steer focus all
  advance
  stop
  expect_view arrays "$(array cells) | .bytes_read > $cells and .exact == false"
  expect_view loops 'all(.rows[]; .exact != true)'
  expect_view changes '[.rows[].new] == ["paused", "focus on cells", "focus on refill",
    "focus on refill, sweep", "paused", "focus on refill, sweep", "full"]'
}

test_a_phase_reaches_all_threads_and_keeps_counts_exact() {
  start "$SCRATCH/subject"
  steer phase late
  advance
  stop
  expect_view phases '.rows[0] | .name == "late" and .bytes_read > 0'
  expect_json '[.rows[] | select(.value > 0)] | length == 2' \
    "$PARLANCE" ask run.parlance 'bytes_read while late by thread' --format json
  expect_view arrays "$(array cells).exact"
}

test_files_are_private_and_damage_is_harmless() {
  umask 0
  start --keep-segments kept "$SCRATCH/subject"
  steer phase one
  expect_equal 700 "$(stat -c %a kept)"
  expect_equal 600 "$(stat -c %a kept/control kept/*.segment | sort -u)"
  : >kept/control
  advance
  steer phase two
  head -c 1000 /dev/urandom >>kept/control
  advance
  steer phase three
  truncate -s 100 kept/control
  steer phase four
  rm kept/control
  steer phase five
  stop
  expect_view changes '[.rows[].new] == ["one", "two", "three", "four", "five"]'
}

test_senders_take_turns() {
  start "$SCRATCH/subject"
  local senders=()
  for name in a b c d e f; do
    "$PARLANCE" steer "$RUN" phase $name --wait 30 >/dev/null &
    senders+=($!)
  done
  for sender in "${senders[@]}"; do wait "$sender"; done
  stop
  expect_view changes '[.rows[].new] | sort == ["a", "b", "c", "d", "e", "f"]'
}

run_tests

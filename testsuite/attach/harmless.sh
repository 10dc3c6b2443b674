#!/usr/bin/env bash
# harmless.sh [ATTACHES]: however an attach ends, the program goes on as it was.
source "$(dirname "$0")/../check.sh"
source "$HERE/subject.sh"
need_attaching
ATTACHES=${1:-18}

"$PARLANCE" gcc -O2 -g -fopenmp "$HERE/programs/holders.c" -o holders
HOLDERS=$PWD/holders

# One in three ends by itself, one loses its command, and one its attacher too, at any stage.
test_attaches_in_a_row() {
  start "$HOLDERS"
  local descriptors attach attachers
  descriptors=$(ls /proc/$SUBJECT/fd)
  RANDOM=1
  for ((i = 0; i < ATTACHES; i++)); do
    "$PARLANCE" attach $SUBJECT --for 0.15 -o "$i.parlance" 2>>summaries &
    attach=$!
    if ((i % 3 == 0)); then
      wait $attach
      continue
    fi
    sleep "0.$(printf %03d $((RANDOM % 120)))"
    attachers=$(cat /proc/$attach/task/$attach/children 2>/dev/null || true)
    ((i % 3 == 2)) || attachers=
    # shellcheck disable=SC2086 # There may be none.
    kill -KILL $attach $attachers 2>/dev/null || true
    wait $attach 2>/dev/null || true
  done
  expect_status 0 "$PARLANCE" attach $SUBJECT --for 1 -o last.parlance
  expect_report 'any(.rows[]; .bytes_read > 0)' last.parlance
  expect_equal "$descriptors" "$(ls /proc/$SUBJECT/fd)"
  expect_match '^TracerPid:\s0$' /proc/$SUBJECT/status
  finish 7
  expect_equal '41418752, and 0 others' "$(cat output)"
}

test_a_sleep_is_not_cut_short() {
  python3 -c 'import ctypes; open("ready", "w"); print(ctypes.CDLL(None).usleep(2000000))' >output &
  local sleeper=$!
  eventually test -f ready
  expect_status 0 "$PARLANCE" attach $sleeper --for 0.3 -o sleeper.parlance
  wait $sleeper
  expect_equal 0 "$(cat output)"
}

test_a_signal_writes_the_profile() {
  start "$HOLDERS"
  "$PARLANCE" attach $SUBJECT 2>summary &
  local attach=$!
  eventually grep -q attached summary
  kill -TERM $attach
  wait $attach
  finish 7
  expect_report '.rows | length == 2' holders.parlance --view threads
}

run_tests

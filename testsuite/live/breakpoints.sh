#!/usr/bin/env bash
# --when and --then, with `run` and with `steer`.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/perf/allowed.sh"

export OMP_WAIT_POLICY=passive
make -sf "$ROOT/examples/seep/Makefile" CC="$PARLANCE gcc"
gcc -O2 -g -fopenmp "$ROOT/testsuite/attach/programs/holders.c" -o holders
SEEP=("$PWD/seep" 3 60000)
HOLDERS=$PWD/holders

# Sets $STOPPED.
await_stop() {
  eventually grep -q 'to go on' "$1"
  STOPPED=$(sed -n 's/.*kill -CONT //p' "$1")
  trap 'touch stop; kill -CONT $STOPPED 2>/dev/null || true' EXIT
  eventually grep -q '^State:.T' "/proc/$STOPPED/status"
}

test_a_page_fault_stops_the_example_in_its_frame() {
  need_perf
  need gdb
  "$PARLANCE" run --when 'page_faults of inflow > 20' --then stop "${SEEP[@]}" >output 2>summary &
  local run=$! debugger
  await_stop summary
  expect_match "holds: it is (about )?[0-9]+$" summary
  expect_match 'function find_inflow at .*transport.c:12 executes' summary
  expect_match 'line .*transport.c:18 faults on array inflow' summary
  read -ra debugger < <(grep -o 'gdb -p .*' summary)
  capture "${debugger[@]}" -nx -batch
  if grep -q 'ptrace: ' "$ERR"; then
    skip_case "ptrace is restricted"
  else
    expect_match '^#1 .*find_inflow.*transport.c:18$' "$OUT"
  fi
  kill -CONT "$STOPPED"
  wait $run
  expect_equal "$("${SEEP[@]}")" "$(cat output)"
}

test_any_other_condition_stops_at_a_sample_and_a_signal_still_ends_it() {
  "$PARLANCE" run --when 'seconds while sweep > 0.2' --then stop "$HOLDERS" 2>summary &
  local run=$! status=0
  await_stop summary
  expect_match 'function main at .*holders.c' summary
  kill -TERM $run
  wait $run || status=$?
  expect_equal 143 $status
  expect_match 'wrote holders.parlance' summary
}

test_a_snapshot_is_the_default() {
  "$PARLANCE" run --when 'stall_seconds by array > 0.1' "$HOLDERS" >output 2>summary &
  trap 'touch stop' EXIT
  eventually grep -q 'wrote .*snapshot-1' summary
  touch stop
  wait $! || expect_equal 7 $?
  expect_match "holds: it is about [0-9.]+, for [a-z]" summary
  expect_report '.rows | max_by(.stall_seconds) | .stall_seconds > 0.05' holders.snapshot-1.parlance
}

test_a_command_through_steer() {
  "$PARLANCE" run "$HOLDERS" >output 2>summary &
  local run=$!
  trap 'touch stop' EXIT
  eventually test -f ready
  # shellcheck disable=SC2016 # The command's own shell expands them.
  expect_status 0 "$PARLANCE" steer $run when 'seconds of fixed>0.1' \
    --then 'echo $PARLANCE_PID $PARLANCE_VALUE >seen; cp "$PARLANCE_SNAPSHOT" then.parlance; touch stop'
  wait $run || expect_equal 7 $?
  expect_json ".[0] == $run and .[1] > 0.1" jq -s . seen
  expect_report 'any(.rows[]; .name == "fixed" and .seconds > 0.1)' then.parlance
}

test_a_condition_that_never_holds_says_why() {
  expect_status 0 "$PARLANCE" run --when 'page_faults of inflwo > 1' --then stop "${SEEP[@]}"
  expect_match "never held: there is no noun 'inflwo'; did you mean 'inflow'" "$ERR"
  expect_status 0 "$PARLANCE" run --when 'io_bytes > 1e9' --then 'touch acted' "${SEEP[@]}"
  expect_match 'never held: it came to [0-9]+$' "$ERR"
  [[ ! -f acted ]]
}

test_a_bad_condition_is_refused_before_the_run() {
  expect_refusal 'QUESTION > VALUE' "$PARLANCE" run --when 'seconds < 1' touch ran
  expect_refusal "'1 GB' is no limit" "$PARLANCE" run --when 'io_bytes > 1 GB' touch ran
  expect_refusal "'= 1' is no limit" "$PARLANCE" run --when 'seconds >= 1' touch ran
  expect_refusal "no metric 'secs'" "$PARLANCE" run --when 'secs > 1' touch ran
  expect_refusal 'add --when' "$PARLANCE" run --then stop touch ran
  expect_listing ''
}

run_tests

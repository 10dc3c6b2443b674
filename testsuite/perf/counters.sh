#!/usr/bin/env bash
# --event, with the software events that every machine has.
source "$(dirname "$0")/../check.sh"
source "$HERE/allowed.sh"

test_events_by_array_loop_and_line() {
  need_perf
  "$PARLANCE" gcc -O2 -g "$HERE/programs/system.c" -o system
  expect_output '^40$' "$PARLANCE" run --event page-faults --event 'cpu-clock, page-faults' ./system
  local line
  line=$(grep -n @touch "$HERE/programs/system.c" | cut -d : -f 1)
  expect_json '.exact == false and (.value / (40 * 4096) | . > 0.7 and . < 1.2)' \
    "$PARLANCE" ask 'page-faults of fresh' --format json
  expect_json ".rows[0].line == $line" "$PARLANCE" ask 'page-faults by loop' --format json
  expect_json ".rows[0].line == $line + 4" "$PARLANCE" ask 'cpu-clock by line' --format json
  expect_report "([.rows[].event] | unique) == [\"cpu-clock\", \"page-faults\"]
    and (first(.rows[] | select(.event == \"page-faults\")) | .array == \"fresh\" and .line == $line
      and .loop_line == $line and .share > 0.7)" --view counters
  expect_output '^page-faults +system.c' "$PARLANCE" array fresh
  expect_status 2 "$PARLANCE" ask 'cycles by array'
  expect_match "no metric 'cycles'.*page-faults" "$ERR"
}

test_a_missing_event_is_refused_before_the_run() {
  expect_refusal "no event 'page-fualts'" "$PARLANCE" run --event page-fualts touch ran
  expect_refusal "leave ':k' out" "$PARLANCE" run --event page-faults:k touch ran
  need_perf
  expect_refusal 'at most 4 events' \
    "$PARLANCE" run --event cpu-clock,task-clock,page-faults,minor-faults,major-faults touch ran
  if compgen -G '/sys/bus/event_source/devices/cpu*' >/dev/null; then
    skip_case "this machine has counters"
  else
    expect_refusal "cannot sample 'cycles': it has no such counter" "$PARLANCE" run --event cycles touch ran
  fi
  expect_listing ''
}

run_tests

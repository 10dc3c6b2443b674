#!/usr/bin/env bash
# The periods of a run of known shape, and the phase and thread that the search gives a focus.
source "$(dirname "$0")/../check.sh"
source "$HERE/versions.sh"

mkdir rules
printf '%s\n' 'focus: SELECT file, line FROM loops' 'condition: 1' 'severity: 0' 'advice: Act.' \
  >rules/each-loop.rule
printf '%s\n' 'focus: SELECT * FROM periods WHERE kind <> '\''between loops'\' 'condition: 1' \
  'severity: 1 / (1 + start_seconds)' 'cause: name' 'advice: {kind}' >rules/each-period.rule

# expect_of PROGRAM FILTER: `loop("TAG")` is the finding about the loop with that tag.
expect_of() {
  expect_json "def loop(tag): first(.rows[] | select(.property == \"each-loop\"
    and .line == $(tags_of "$HERE/$1.c")[tag])); $2" "$PARLANCE" diagnose "$1.parlance" --rules rules --format json
}

profile() {
  "$PARLANCE" gcc -O2 -g -fopenmp -I"$ROOT/include" "$HERE/$1.c" -o "$1" -lm
  expect_status 0 "$PARLANCE" run -o "$1.parlance" "./$1"
}

profile periods
expect_of periods '[.rows[] | select(.property == "each-period").advice]
  == ["set-up", "the main loop", "another loop", "wind-down"]'
expect_of periods 'loop("fill") | .phase == "set-up" and (.advice | contains("longer run"))'
expect_of periods 'loop("always") | .phase == "the main loop" and .advice == "Act."'
expect_of periods 'loop("late").phase | test("^the main loop, from .* to ")'
expect_of periods 'loop("other").phase | test("^the loop at periods.c:[0-9]+, from .* to ")'
expect_of periods 'loop("dump").phase == "wind-down"'
expect_of periods 'all(.rows[]; .thread == null and .rank == null)'

need_two_processors
profile phases
expect_of phases 'loop("shared") | .phase == "together" and .thread == null'
expect_of phases 'loop("single") | .phase == "alone" and .thread == 1'

#!/bin/bash
# examples/tuning does what it says.
source "$(dirname "$0")/../check.sh"

export OMP_WAIT_POLICY=passive
expect_output '^[0-9]+ % waiting with dynamic,16' bash "$ROOT/examples/tuning/tune.sh" 0.2
expect_match '^damping is 0.9 from step' "$OUT"
expect_report 'any(.rows[]; .what == "schedule" and .new == "guided,1")' triangle.parlance --view changes

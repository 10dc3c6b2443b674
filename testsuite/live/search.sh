#!/bin/bash
# `parlance run --search` follows a program from one phase to the next.
source "$(dirname "$0")/../check.sh"
source "$HERE/going.sh"

# With one thread, no hypothesis about waits comes into it.
export OMP_NUM_THREADS=1
changes() { "$PARLANCE" report "$@" --view changes --format json; }

start "$PARLANCE" run --search ./phases
eventually prints_json 'any(.rows[]; .new | contains("visit_early"))' changes --pid "$RUN"
eventually prints_json '.rows[-1].new | contains("visit_early") | not' changes --pid "$RUN"
sleep 0.5
touch second
eventually prints_json 'any(.rows[]; .new | contains("visit_late"))' changes --pid "$RUN"
eventually prints_json '.rows[-1].new | contains("visit_late") | not' changes --pid "$RUN"
finish
no_snapshot_is_left || fail "a snapshot was left"

# The counts are estimates of the whole run. The bounds only tell that from no scaling, or double.
read -r early_bytes late_bytes <output
for array in "early $early_bytes" "late $late_bytes"; do
  expect_report ".rows[] | select(.name == \"${array% *}\") | .exact == false
    and (.bytes_read / ${array#* } | . > 0.5 and . < 2)"
done
expect_report 'all(.rows[]; .exact != true)' --view loops

expect_status 7 "$PARLANCE" run --search -o shell.parlance sh -c 'exit 7'
# shellcheck disable=SC2016
expect_status 143 "$PARLANCE" run --search -o shell.parlance sh -c 'kill $PPID & exec sleep 60'
expect_refusal 'leave out' "$PARLANCE" run --search --exact ./phases
expect_refusal 'leave out' "$PARLANCE" run --search --paused ./phases

#!/bin/bash
# The reading commands on a run that is still going.
source "$(dirname "$0")/../check.sh"
source "$HERE/going.sh"

EARLY_LEADS='.rows[0] | .name == "early" and .bytes_read > 0 and .exact == false'
IS_LIVE='any(.notes[]; .kind == "running") and all(.notes[]; .kind != "cut-short")'

start "$PARLANCE" run ./phases
eventually prints_json "$EARLY_LEADS" "$PARLANCE" report --format json
PROGRAM=$(pgrep -P "$RUN" -x phases)
for subject in "$RUN" "$PROGRAM" "--pid=$RUN" phases.parlance; do
  expect_report "$IS_LIVE" "$subject"
done
expect_report 'all(.rows[]; .exact != true)' --view loops
expect_json '.value > 0 and .exact == false' "$PARLANCE" ask "$RUN" 'bytes_read of early' --format json
expect_json "$IS_LIVE" "$PARLANCE" diagnose --format json
expect_status 0 "$PARLANCE" array "$RUN" early
expect_status 0 "$PARLANCE" html "$RUN"
[[ -s phases.html ]] || fail "the page is not named after the profile to come"
expect_status 0 "$PARLANCE" graph "$RUN" -o flow.dot
expect_match early flow.dot
no_snapshot_is_left || fail "a snapshot was left"

expect_refusal 'not being profiled' "$PARLANCE" report $$
expect_refusal 'there is no process' "$PARLANCE" report --pid 2000000000
expect_refusal 'is no PID' "$PARLANCE" report --pid early
expect_refusal 'not both' "$PARLANCE" report phases.parlance --pid "$RUN"
TMPDIR=$SCRATCH/none expect_refusal 'set TMPDIR' "$PARLANCE" report "$RUN"
echo text >"$RUN"
expect_refusal 'profile' "$PARLANCE" report "$RUN"
rm "$RUN"

# A viewer that stalls holds up neither the program nor its end, and one that dies leaves nothing.
"$PARLANCE" top "$RUN" --once --window 100 --interval 100 >/dev/null &
VIEWER=$!
has_folder() { ! no_snapshot_is_left; }
eventually has_folder
kill -STOP "$VIEWER"
# shellcheck disable=SC2016 # It is expanded at the end.
at_exit '[[ ! $VIEWER ]] || kill -KILL "$VIEWER"'
expect_equal 700 "$(stat -c %a "$TMPDIR"/parlance-live-*)"
touch second
eventually prints_json 'any(.rows[]; .name == "late" and .bytes_read > 0)' "$PARLANCE" report --format json
finish
kill -KILL "$VIEWER"
VIEWER=
eventually no_snapshot_is_left
read -r early_bytes _ <output
expect_report ".rows[] | select(.name == \"early\") | .bytes_read == $early_bytes and .exact"

# A finished profile comes first, and says how to get the run.
start "$PARLANCE" run ./phases
eventually prints_json "$IS_LIVE" "$PARLANCE" report --pid "$RUN" --format json
expect_report "$IS_LIVE | not"
expect_match "finished profile 'phases.parlance'.* --pid $RUN" "$ERR"
finish

# Each rank has its own `parlance run`, and they are one run.
export OMP_NUM_THREADS=1
for command in "mpirun.mpich -n 2 $PARLANCE run -o job.parlance" "$PARLANCE run mpirun.mpich -n 2"; do
  # shellcheck disable=SC2086
  start $command ./phases
  eventually prints_json '[.rows[] | select(.program | endswith("phases"))] | length == 2' \
    "$PARLANCE" report "$RUN" --view threads --format json
  finish
done

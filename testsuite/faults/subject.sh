# shellcheck shell=bash
# What the tests of faults share: a program, a profile of it, and the promises that every fault keeps.
source "$(dirname "$0")/../check.sh"

SOURCE=$HERE/programs/subject.c
SUBJECT=$SCRATCH/subject
EARLIER=$SCRATCH/earlier.parlance
mkdir "$SCRATCH/tmp"
export TMPDIR=$SCRATCH/tmp
"$PARLANCE" gcc -O1 -pthread -o "$SUBJECT" "$SOURCE"
expect_status 7 "$PARLANCE" run -o "$EARLIER" "$SUBJECT"

expect_own_output() { expect_equal 'sum 212979, child 768' "$(cat "$OUT")"; }

# expect_own_result COMMAND...
expect_own_result() {
  expect_status 7 "$@"
  expect_own_output
}

expect_unharmed() { cmp "$EARLIER" "$1" || fail "$1 is not the earlier profile"; }

expect_one_line() {
  [[ $(grep -aEc -- "$1" "$ERR") == 1 ]] || fail "not one line with '$1' in: $(cat "$ERR")"
}

# Thirteen passes in the parent and one in its child.
WRITTEN_BYTES=$((14 * 8 << 14))

written_bytes() { sqlite3 "$1" "SELECT bytes_written FROM arrays WHERE name = 'values'"; }

expect_whole() { expect_equal $WRITTEN_BYTES "$(written_bytes "$1")"; }

# start_paused COMMAND...: returns when the subject is halfway, and sets $RUN.
start_paused() {
  "$@" "$SUBJECT" . >"$OUT" 2>"$ERR" &
  RUN=$!
  eventually test -e ready
}

# finish_paused STATUS
finish_paused() {
  local status=0
  mkdir -p go
  wait "$RUN" || status=$?
  rmdir go ready
  expect_equal "$1" "$status"
}

# Runs the merge that the last command suggested.
follow_advice() {
  local words
  read -ra words < <(sed -n "s/.*'parlance \(merge [^']*\)'.*/\1/p" "$ERR")
  echo "${words[-1]}" >"$SCRATCH/advised"
  expect_status 0 "$PARLANCE" "${words[@]}"
}

build_meddler() { gcc -shared -fPIC -o "$SCRATCH/meddle.so" "$HERE/programs/meddle.c"; }

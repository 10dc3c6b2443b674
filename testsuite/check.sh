# shellcheck shell=bash
# What every test of a command shares. A test script begins with
#
#   source "$(dirname "$0")/../check.sh"
#
# and then stands in an empty folder that is removed at its end. It either runs from top to bottom,
# or defines functions named test_* and ends with run_tests. $PARLANCE is the program under test,
# $HERE the script's folder and $ROOT the source tree.

set -euo pipefail

HERE=$(cd "$(dirname "$0")" && pwd)
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PARLANCE=${PARLANCE:-$ROOT/build/bin/parlance}
SCRATCH=$(mktemp -d)
export HERE ROOT PARLANCE OMP_NUM_THREADS=2 LC_ALL=C.UTF-8 XDG_DATA_HOME=$SCRATCH/data
export XDG_STATE_HOME=$SCRATCH/state
unset COLUMNS NO_COLOR
trap 'chmod -R u+rwx "$SCRATCH"; rm -rf "$SCRATCH"' EXIT
mkdir "$SCRATCH/work" "$XDG_STATE_HOME"
cd "$SCRATCH/work" || exit

# Where `capture` leaves a command's output.
OUT=$SCRATCH/stdout
ERR=$SCRATCH/stderr

fail() {
  printf 'FAIL: %s\n' "$*" >&2
  exit 1
}

skip() {
  printf 'SKIP: %s\n' "$*" >&2
  exit 77
}

# capture COMMAND...: runs a command that may fail, and sets $STATUS.
capture() {
  STATUS=0
  "$@" >"$OUT" 2>"$ERR" || STATUS=$?
}

# expect_status STATUS COMMAND...
expect_status() {
  capture "${@:2}"
  [[ $STATUS == "$1" ]] || fail "status $STATUS, not $1, from ${*:2}: $(cat "$ERR")"
}

# expect_equal WANTED SEEN
expect_equal() {
  [[ $1 == "$2" ]] || fail "line ${BASH_LINENO[0]}: wanted '$1', saw '$2'"
}

# expect_match REGEX FILE
expect_match() {
  grep -aEq -- "$1" "$2" || fail "nothing matches '$1' in: $(head -c 4000 "$2")"
}

# expect_no_match REGEX FILE
expect_no_match() {
  ! grep -aE -- "$1" "$2" >&2 || fail "the lines above match '$1'"
}

# expect_refusal REGEX COMMAND...: the command fails with one line on stderr and no other output.
expect_refusal() {
  capture "${@:2}"
  [[ $STATUS != 0 ]] || fail "no failure from ${*:2}"
  [[ ! -s $OUT && $(wc -l <"$ERR") == 1 ]] || fail "not one line from ${*:2}: $(cat "$OUT" "$ERR")"
  expect_match "$1" "$ERR"
}

# expect_json FILTER COMMAND...: the jq filter is true of what the command prints.
expect_json() {
  expect_status 0 "${@:2}"
  if [[ ! -s $OUT ]] || ! jq -e "$1" "$OUT" >/dev/null; then
    fail "'$1' is not true of: $(head -c 4000 "$OUT")"
  fi
}

# Runs each test_* function in a shell and an empty folder of its own.
run_tests() {
  local name failures=0
  for name in $(compgen -A function test_); do
    mkdir "$SCRATCH/$name"
    set +e
    (
      set -e
      cd "$SCRATCH/$name"
      "$name"
    )
    case $? in
    0) echo "ok      $name" ;;
    77) echo "skipped $name" ;;
    *) echo "FAILED  $name" && failures=$((failures + 1)) ;;
    esac
    set -e
  done
  ((failures == 0))
}

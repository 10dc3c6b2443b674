# shellcheck shell=bash
# Starts, steers and stops subject.c.
source "$(dirname "$0")/../check.sh"
export OMP_SCHEDULE=static OMP_WAIT_POLICY=passive

# build NAME COMPILER...
build() { "${@:2}" -O1 -g -fopenmp -I"$ROOT/include" "$HERE/subject.c" -o "$SCRATCH/$1"; }

# await FILTER: until the jq filter is true of the last process's status.
await() { eventually prints_json ".processes[-1] | $1" "$PARLANCE" steer "$RUN" status --format json; }

# start ARGUMENT...: of `parlance run`. Sets $RUN.
start() {
  "$PARLANCE" run -o run.parlance "$@" >result 2>summary &
  RUN=$!
  trap 'touch stop; wait' EXIT
  await '.regions > 0'
}

# Lets the program take a few more steps.
advance() {
  await true
  await ".regions > $(jq '.processes[-1].regions' "$OUT") + 5"
}

stop() {
  touch stop
  wait "$RUN" || fail "the run failed: $(cat summary)"
  expect_match 'wrong=0$' result
}

steer() { expect_json '.outcome == "in effect"' "$PARLANCE" steer "$RUN" "$@" --wait 30 --format json; }
refused() { expect_refusal "$1" "$PARLANCE" steer "$RUN" "${@:2}"; }

# expect_view VIEW FILTER [PROFILE]
expect_view() { expect_report "$2" "${3:-run.parlance}" --view "$1"; }

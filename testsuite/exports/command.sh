#!/usr/bin/env bash
# How `parlance export` chooses its format and its file, and what it refuses.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

make_profile solver.parlance
PROFILE=$PWD/solver.parlance

test_the_suffix_tells_the_format() {
  for name in a.pb.gz a.pprof a.speedscope.json a.callgrind; do
    expect_status 0 "$PARLANCE" export "$PROFILE" -o $name
  done
  gzip -t <a.pb.gz
  cmp a.pb.gz a.pprof
  expect_json '.profiles[0].name == "time, all threads"' cat a.speedscope.json
  expect_match '^# callgrind format' a.callgrind
}

test_the_metric_comes_first() {
  expect_json '.profiles[0].name == "wait, all threads" and .profiles[-1].name == "wait, thread 1"' \
    "$PARLANCE" export "$PROFILE" --to speedscope --metric wait_seconds -o -
}

test_bad_options_are_refused() {
  expect_refusal 'name a format with --to: pprof, ' "$PARLANCE" export "$PROFILE" -o a.txt
  expect_refusal "'gprof' is no format" "$PARLANCE" export "$PROFILE" --to gprof
  expect_refusal 'stall_seconds' "$PARLANCE" export "$PROFILE" --to folded --metric joules
  expect_refusal 'leave out --metric' "$PARLANCE" export "$PROFILE" --to sarif --metric seconds
  expect_refusal 'leave out --rules' "$PARLANCE" export "$PROFILE" --to pprof --rules .
  expect_refusal "cannot write 'no/a'" "$PARLANCE" export "$PROFILE" --to pprof -o no/a
}

test_a_damaged_profile_does_no_harm() {
  make_profile bent.parlance
  sqlite3 bent.parlance "UPDATE sas SET parent = 3 WHERE id = 1; UPDATE cost SET seconds = 1e300,
    sas = 99 WHERE array = 5; UPDATE cost SET seconds = -1, array = 1 WHERE array = 6"
  for format in pprof folded speedscope callgrind; do
    expect_status 0 "$PARLANCE" export bent.parlance --to $format
  done
  expect_match '\[mesh.field\] 6000000000$' bent.folded
}

run_tests

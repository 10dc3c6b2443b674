#!/usr/bin/env bash
# Each file of a program in programs/ is named after the pattern that most of its bytes should have.
# shellcheck disable=SC2016 # jq's variables.
source "$(dirname "$0")/../check.sh"

# expect_patterns FILES [FILTER]
expect_patterns() {
  expect_report "[.rows[] | select(${2:-true})]"' | group_by(.name) | length == '"$1"' and all(
    (.[0].name | split(".") | last) as $wanted
    | (map(select(.pattern | tostring | endswith($wanted)) | .bytes // 1) | add)
      > 0.85 * (map(.bytes // 1) | add))' --view file-patterns
}

test_posix_stdio_and_a_mapping() {
  "$PARLANCE" gcc -O1 -w -pthread "$HERE/programs/ways.c" -o ways
  expect_status 0 "$PARLANCE" run ./ways
  expect_patterns 11
  expect_report '.rows[] | select(.access == "mapped") | .array == "table"' --view file-patterns
  expect_report '[.rows[] | select(.name | endswith("getc.again")) | .bytes] | add == 16 * 131072' \
    --view file-patterns
  expect_output 'mapped.random +mapped +random' "$PARLANCE" array table
}

test_fortran() {
  gfortran -O1 -g "$HERE/programs/ways.f90" -o ways
  expect_status 0 "$PARLANCE" run ./ways
  expect_patterns 2
}

test_iostreams() {
  g++ -O1 -g "$HERE/programs/ways.cpp" -o ways
  expect_status 0 "$PARLANCE" run ./ways
  expect_patterns 2 '.access == "read"'
}

run_tests

#!/usr/bin/env bash
# Each way to call parlance reaches the right command.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

SUM=$HERE/programs/sum.c

expect_instrumented() {
  expect_json '.view == "units" and [.rows[].instrumented] == [true]' \
    "$PARLANCE" map "$1" --format json
}

test_help_and_version() {
  expect_output '^parlance [0-9]+\.[0-9]+' "$PARLANCE" --version
  local command
  for command in build run report array html map; do
    expect_output "^  $command " "$PARLANCE" --help
    expect_output "^usage: parlance $command " "$PARLANCE" $command --help
    "$PARLANCE" help $command | cmp - "$OUT"
  done
}

test_compiler_in_the_name() {
  ln -s "$PARLANCE" parlance-gcc
  ln -s "$PARLANCE" gcc
  ./parlance-gcc -c "$SUM" -o one.o
  PATH=$PWD:$PATH gcc -c "$SUM" -o two.o
  expect_instrumented one.o
  expect_instrumented two.o
}

test_a_versioned_name_is_parlance_itself() {
  ln -s "$PARLANCE" parlance-0.1
  expect_equal "$("$PARLANCE" --version)" "$(./parlance-0.1 --version)"
}

test_map_views() {
  "$PARLANCE" gcc "$SUM" -o sum
  expect_output 'sum.c +yes +1 +1$' "$PARLANCE" map sum
  expect_output '^function +main +sum.c:5' "$PARLANCE" map sum --view nouns
  expect_output '^reads +source' "$PARLANCE" map sum --view verbs
  expect_output '^sum.c:11 .* reads +values' "$PARLANCE" map sum --view mappings
}

test_from_compiler_to_report() {
  "$PARLANCE" gcc -O2 "$SUM" -o sum
  expect_status 0 "$PARLANCE" run ./sum 100
  expect_equal 49950000 "$(cat "$OUT")"
  expect_match '^values +sum.c:7 .* 781 KiB' "$ERR"
  expect_report 'any(.rows[]; .name == "values" and .bytes_read == 800000)'
  expect_status 0 "$PARLANCE" html
  expect_match 'Sums an array' <(page_tables sum.html)
}

run_tests

#!/usr/bin/env bash
# Each way to call parlance reaches the right command.
source "$(dirname "$0")/../check.sh"

SUM=$HERE/programs/sum.c

expect_instrumented() {
  expect_json '.view == "units" and [.rows[].instrumented] == [true]' \
    "$PARLANCE" map "$1" --format json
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
  expect_output '^parlance [0-9]+\.[0-9]+' ./parlance-0.1 --version
  expect_equal "$(cat "$OUT")" "$("$PARLANCE" --version)"
}

test_map_views() {
  "$PARLANCE" gcc "$SUM" -o sum
  expect_output 'sum.c +yes +1 +1$' "$PARLANCE" map sum
  expect_output '^function +main +sum.c:5' "$PARLANCE" map sum --view nouns
  expect_output '^reads +source' "$PARLANCE" map sum --view verbs
  expect_output '^sum.c:11 .* reads +values' "$PARLANCE" map sum --view mappings
}

run_tests

#!/usr/bin/env bash
# Each mistake gets one line that names its cause and says what to do.
source "$(dirname "$0")/../check.sh"

SUM=$HERE/programs/sum.c

test_a_compile_error_reads_as_without_the_wrapper() {
  echo 'int main(void) { return missing[0] }' >bad.c
  local compiler
  for compiler in gcc clang-19; do
    expect_status 1 $compiler -c bad.c
    cp "$ERR" plain
    expect_status 1 "$PARLANCE" $compiler -c bad.c
    diff plain "$ERR"
  done
}

test_usage() {
  expect_refusal "parlance --help" "$PARLANCE"
  expect_refusal "run needs a command" "$PARLANCE" run
  expect_refusal "run needs a command" "$PARLANCE" run -o out --
  expect_refusal "build needs a command" "$PARLANCE" build
  expect_refusal "parlance map BINARY" "$PARLANCE" map
  expect_refusal "'-o' needs a value" "$PARLANCE" run -o
  expect_refusal "unknown option '--wide'" "$PARLANCE" report --wide
  expect_refusal "takes one file" "$PARLANCE" report a b
  expect_refusal "no view 'loop'.*arrays, fields, loops" "$PARLANCE" report --view loop
  expect_refusal "no view 'arrays'.*units, nouns" "$PARLANCE" map x --view arrays
  expect_refusal "no format 'xml'.*json" "$PARLANCE" report --format xml
  expect_refusal "--top takes a number.*'-1'" "$PARLANCE" report --top -1
  expect_equal 2 "$STATUS"
}

test_a_missing_command() {
  expect_refusal "'no-such-program': command not found" "$PARLANCE" run no-such-program
  expect_equal 127 "$STATUS"
  expect_refusal "'two\?lines'" "$PARLANCE" run $'two\nlines'
  expect_listing ''
  touch solver
  expect_refusal "write './solver'" "$PARLANCE" run solver
}

test_a_command_that_is_not_executable() {
  touch solver
  echo earlier >solver.parlance
  expect_refusal "'./solver': Permission denied" "$PARLANCE" run ./solver
  expect_equal 126 "$STATUS"
  expect_equal earlier "$(cat solver.parlance)"
}

test_an_unwritable_output_is_found_before_the_run() {
  mkdir folder
  echo precious >main.c
  local output
  for output in no/out.parlance folder new/ main.c main.c/out /proc/out.parlance; do
    expect_refusal "cannot write '$output'.*-o" "$PARLANCE" run -o $output touch ran
  done
  expect_listing 'folder main.c'
  expect_listing '' folder
  expect_equal precious "$(cat main.c)"
}

test_a_program_that_was_not_instrumented() {
  gcc -O2 "$SUM" -o sum
  expect_status 0 "$PARLANCE" run ./sum 100000
  expect_equal 1 "$(grep -c 'instrumented.*parlance' "$ERR")"
  expect_output 'instrumented.*parlance' "$PARLANCE" report
  expect_refusal "sum.*parlance" "$PARLANCE" map sum
}

test_a_run_too_short_to_sample() {
  "$PARLANCE" gcc -O2 "$SUM" -o sum
  expect_status 0 "$PARLANCE" run ./sum
  expect_equal 1 "$(grep -c 'too short' "$ERR")"
  expect_output 'too short' "$PARLANCE" report
  expect_match '^values .* 7.81 KiB' "$OUT"
}

test_a_file_that_is_no_profile() {
  expect_refusal "no \*.parlance file.*parlance run" "$PARLANCE" report
  echo text >text
  touch empty
  mkdir folder
  sqlite3 database 'CREATE TABLE other (x)'
  expect_status 0 "$PARLANCE" run -o whole true
  head -c 5000 whole >truncated
  local file
  for file in text empty folder database truncated missing; do
    expect_refusal "$file" "$PARLANCE" report $file
    expect_refusal "$file" "$PARLANCE" html $file -o out.html
    expect_refusal "$file" "$PARLANCE" map $file
  done
  [[ ! -e out.html && ! -e missing ]] || fail "a file was made"
}

run_tests

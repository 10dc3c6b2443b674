#!/usr/bin/env bash
# Whatever goes wrong, the build gets its plain output, with the reason in it.
source "$(dirname "$0")/project.sh"

with_fault() {
  export REAL_PASS=${REAL_PASS:-${PARLANCE_PASS:-${PARLANCE%/*}/../lib/parlance/parlance-pass}}
  export PARLANCE_PASS=$HERE/faulty-pass FAULT=$1
}

test_one_bad_unit_spares_the_others() {
  for fault in 'refuses:has its reasons' 'crashes:signal 11' 'miscompiles:did not compile'; do
    with_fault "${fault%:*}"
    expect_as_plain -c sum.c
    expect_reason "${fault#*:}" sum.o
    expect_no_match "$TMPDIR" sum.o
    wrapped main.c sum.o -o separate
    expect_as_plain main.c sum.c -o together
    for program in ./separate ./together; do
      expect_program $program 1
      expect_json '[.rows[] | [.file, .instrumented]] | sort == [["main.c", true], ["sum.c", false]]' \
        "$PARLANCE" map $program --view units --format json
    done
  done
}

test_a_failed_compile_is_tried_again() {
  with_fault miscompiles-once
  expect_as_plain main.c sum.c
  expect_program ./a.out 2
  expect_as_plain -g -gsplit-dwarf main.c sum.c
  expect_program ./a.out 2
}

test_a_failed_link_keeps_the_plain_program() {
  with_fault mislinks
  for flag in -O1 -gsplit-dwarf; do
    expect_as_plain -g $flag main.c sum.c
    strip -g a.out
    expect_program ./a.out 0
    expect_reason 'undefined reference to .absent' a.out
  done
}

test_the_reason_survives_lto() {
  with_fault refuses
  expect_as_plain -O2 -flto -c main.c sum.c
  wrapped -O2 -flto main.o sum.o
  expect_program ./a.out 1
  expect_reason 'has its reasons' a.out
}

test_a_missing_pass() {
  PARLANCE_PASS=/nonexistent/pass expect_as_plain main.c sum.c
  expect_program ./a.out 0
  expect_reason /nonexistent/pass a.out
}

test_the_pass_has_a_time_limit() {
  with_fault hangs
  PARLANCE_TIME_LIMIT=0.1 wrapped -c sum.c
  expect_reason 'out of time' sum.o
}

test_a_signal_ends_everything_and_leaves_nothing() {
  with_fault hangs
  "$PARLANCE" "$cc" -c sum.c &
  local wrapper=$! status=0
  eventually test -e hanging -a -e sum.o
  kill -TERM $wrapper
  wait $wrapper || status=$?
  expect_equal 143 $status
  expect_empty "$(find "$TMPDIR" -name 'parlance-*')"
  rm -f "$TMPDIR"/*
}

test_flags_that_forbid_instrumenting() {
  for flag in -ffreestanding -m32; do
    expect_as_plain $flag -c sum.c
    expect_reason "$flag: " sum.o
    diff <(objdump -dr sum.o) <(cd "$PLAIN" && objdump -dr sum.o)
  done
}

test_coverage_and_profile_guided_builds() {
  expect_as_plain --coverage -c main.c sum.c
  wrapped --coverage main.o sum.o
  expect_program ./a.out 0
  expect_reason 'coverage figures' a.out
  [[ $FAMILY == gcc ]] || return 0
  gcov -b sum.c >report
  expect_match 'Branches executed:100.00% of 2' report
  rm ./*.gcda
  wrapped -O2 -fprofile-generate main.c sum.c -o prog
  expect_program ./prog 0
  expect_as_plain -O2 -fprofile-use -Wall -Werror main.c sum.c -o prog
  expect_reason '-fprofile-use: ' prog
}

test_strictness() {
  export PARLANCE_STRICT=1
  wrapped -c sum.c
  expect_refusal 'sum.c: -ffreestanding' wrapped -ffreestanding -c sum.c
  [[ ! -e sum.o ]]
  with_fault skips
  expect_refusal 'sum.c:2: sum: too odd' wrapped main.c sum.c
  [[ ! -e a.out ]]
}

test_exclusions_are_no_errors() {
  export PARLANCE_STRICT=1
  PARLANCE_EXCLUDE_FILES='other.c:s*.c' wrapped main.c ./sum.c
  expect_program ./a.out 1
  expect_reason PARLANCE_EXCLUDE_FILES a.out
  mkdir vendor
  mv sum.c vendor/sum.inc
  echo '#include <sum.inc>' >whole.c
  PARLANCE_EXCLUDE_FILES='vendor/*' wrapped -I. -I"$PWD/vendor" -c whole.c
  expect_json '.rows[0].functions_instrumented == 0' "$PARLANCE" map whole.o --view units --format json
  mv vendor/sum.inc sum.c
  PARLANCE_EXCLUDE_FUNCTIONS='a::b,su?' wrapped -c sum.c
  expect_json '.rows[0].functions_instrumented == 0' "$PARLANCE" map sum.o --view units --format json
}

test_configure_checks_are_plain() {
  cp sum.c conftest.c
  PARLANCE_STRICT=1 expect_as_plain -c conftest.c
  cmp conftest.o "$PLAIN/conftest.o"
}

test_temporary_files_can_be_kept() {
  PARLANCE_KEEP=kept wrapped -c sum.c
  ls kept/*/commands kept/*/0/in.i kept/*/0/out/sum.i >/dev/null
}

run_tests

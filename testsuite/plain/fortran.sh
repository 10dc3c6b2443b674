#!/bin/bash
# Fortran through the wrapper, beside the same program in C.
source "$(dirname "$0")/../check.sh"

expect_costliest() {
  expect_status 0 "$PARLANCE" run -o p.parlance ./program
  expect_report '[.rows[] | select(.name != "(no array)")] | max_by(.seconds).name == "lookup"' \
    p.parlance
}

test_fortran() {
  "$PARLANCE" gfortran -O2 -fopenmp "$HERE/programs/gather.f90" -o program
  expect_costliest
  expect_report '[.rows[].name] | index("gather") and index("driver") and all(test("_MOD_|MAIN_|_omp_fn") | not)' \
    p.parlance --view functions
  "$PARLANCE" html p.parlance -o p.html
  expect_match "$(printf Prism.languages.fortran= | base64)" p.html
  expect_equal 1 "$(sqlite3 p.parlance "SELECT count(*) FROM file WHERE text LIKE '%module tables%'")"
}

test_c_and_its_fields() {
  gcc -g -O2 -fopenmp -DRECORDS "$HERE/programs/gather.c" -o program
  expect_costliest
  expect_report '.rows | max_by(.stall_seconds) | .array == "lookup" and .name == "hot"' \
    p.parlance --view fields
  expect_equal 'cold hot' "$(sqlite3 p.parlance 'SELECT name FROM member ORDER BY position' | xargs)"
}

test_wrapper_changes_neither_code_nor_modules_nor_diagnostics() {
  mkdir plain wrapped
  (cd plain && gfortran -O2 -Wall -c "$HERE/programs/names.f90" 2>said)
  (cd wrapped && "$PARLANCE-gfortran" -O2 -Wall -c "$HERE/programs/names.f90" 2>said)
  readelf -S wrapped/names.o >sections
  expect_match debug_info sections
  for folder in plain wrapped; do objcopy -O binary -j .text $folder/names.o; done
  diff -r plain wrapped
  echo 'nonsense' >bad.f90
  expect_status 1 "$PARLANCE" gfortran -c bad.f90
}

test_mixed_build_needs_one_setting() {
  cp "$HERE"/programs/{names.f90,use.c} .
  expect_status 0 "$PARLANCE" build sh -c \
    'gcc -O2 -c use.c && gfortran -O2 names.f90 use.o -o program'
  expect_status 0 "$PARLANCE" run -o p.parlance ./program
  expect_report 'any(.rows[]; .name == "mesh%height")' p.parlance
  expect_json '.rows[0].instrumented' "$PARLANCE" map program --view units --format json
}

run_tests

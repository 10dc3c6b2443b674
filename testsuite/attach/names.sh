#!/usr/bin/env bash
# The arrays of a program that is running already get their names, sizes and costs.
# shellcheck disable=SC2016 # jq's variables.
source "$(dirname "$0")/../check.sh"
source "$HERE/subject.sh"
need_attaching

NAMED='(.rows | map({key: .name, value: .}) | from_entries)'
HOLDERS="$NAMED"' | .["mesh.height"].size_bytes / 33554432 > 0.999 and .fixed.size_bytes == 8388608
  and .["rows[]"].size_bytes / 33554432 > 0.999 and .["mesh.height"].element_type == "double"
  and all(.["mesh.height", "rows[]", "fixed"]; .stall_seconds > 0 and .exact == false)'

test_a_plain_program() {
  gcc -O2 -g -fopenmp "$HERE/programs/holders.c" -o holders
  start ./holders
  rm holders
  expect_status 0 "$PARLANCE" attach $SUBJECT --for 2 --event page-faults
  finish 7
  expect_report "$HOLDERS"
  expect_report "$NAMED"' | all(.[]; .bytes_read == null and .io_bytes == null)
    and .["mesh.height"].allocations == null'
  expect_report '.rows | max_by(.page_faults) | .name | test("scratch|values")'
  expect_report '.notes | any(.kind == "attached")'
  expect_report '.rows | length == 2 and all(.seconds > 1.9 and .seconds < 30)' --view threads
  expect_json '.exact == false' "$PARLANCE" ask wait_seconds --format json
  expect_json '.rows[0].name | test("scratch|values")' "$PARLANCE" ask 'page-faults by array' --format json
}

# A step reads as much of `rows[]` as of `mesh.height`, and twice that of `fixed`.
test_an_instrumented_program_has_counts() {
  "$PARLANCE" gcc -O2 -g -fopenmp "$HERE/programs/holders.c" -o holders
  start ./holders
  expect_status 0 "$PARLANCE" attach $SUBJECT --for 2.5
  finish 7
  expect_report "$HOLDERS"
  expect_report "$NAMED"' | .["mesh.height"].bytes_read as $mesh
    | $mesh > 0 and (.["rows[]"].bytes_read / $mesh | . > 0.4 and . < 2.5)
    and (.fixed.bytes_read / $mesh | . > 0.8 and . < 5) and .fixed.pattern == "strided"'
}

test_containers_and_allocatables() {
  mkdir -p Eigen/src # The folder makes it a library's.
  echo 'namespace Eigen { struct Storage { double *m_data; }; }' >Eigen/src/storage.h
  g++ -O2 -g -I. "$HERE/programs/owners.cpp" -o owners
  gfortran -O2 -g "$HERE/programs/fields.f90" -o fields
  start ./owners
  local first=$SUBJECT
  start ./fields
  expect_status 0 "$PARLANCE" attach $first $SUBJECT $first --for 1.5 -o both.parlance
  finish 0
  wait $first
  expect_report "$NAMED"' | all(.["world.mass", "world.speed", "world.kinds", "world.levels", "sea%heat", "wind"];
      .stall_seconds > 0)
    and .["world.mass"].size_bytes == 33554432'
  expect_report "[.rows[].pid] | sort == ([$first, $SUBJECT] | sort)" --view threads
}

test_top_works_and_the_end_of_the_program_ends_it() {
  gcc -O2 -g -fopenmp "$HERE/programs/holders.c" -o holders
  start ./holders
  "$PARLANCE" attach $SUBJECT 2>summary &
  local attach=$!
  eventually grep -q attached summary
  expect_output '^(mesh.height|fixed|rows)' "$PARLANCE" top $SUBJECT --once --window 1
  finish 7
  wait $attach
  expect_match 'wrote holders.parlance' summary
}

run_tests

#!/usr/bin/env bash
# What the runtime sees of code without probes: callers, constructs, static data and sizes.
source "$(dirname "$0")/../check.sh"

PROGRAMS=$HERE/programs
MIB=1048576

line_of() { grep -n "@$1\$" "$PROGRAMS/constructs.c" | cut -d: -f1; }
ask_profile() { sqlite3 run.parlance "$1"; }
profile() { expect_status 0 "$PARLANCE" run -o run.parlance "$@"; }

check_constructs() {
  "$1" -O2 -g -fopenmp "$PROGRAMS/constructs.c" -o program
  profile ./program
  expect_equal "parallel for|$(line_of region)|7 parallel|$(line_of uneven)|1 \
critical|$(line_of critical)|2 task|$(line_of task)|5" \
    "$(ask_profile 'SELECT kind, line, count FROM constructs ORDER BY line' | xargs)"
  expect_equal ring "$(ask_profile 'SELECT name FROM arrays WHERE size_bytes
    ORDER BY wait_seconds DESC LIMIT 1')"
  expect_equal '1|1' "$(ask_profile "SELECT o.seconds >= 0.9 * c.seconds, c.seconds > o.self_seconds
    FROM functions o, functions c WHERE o.name = 'outer' AND c.name = 'chase'")"
  expect_equal "8192|$(line_of write)" "$(ask_profile "SELECT bytes, c.line FROM cost c
    JOIN noun n ON n.id = c.array WHERE n.name = 'text' AND bytes")"
  expect_equal 0 "$(ask_profile 'SELECT count(bytes_read) + count(bytes_written) FROM arrays')"
  expect_equal 1 "$(ask_profile "SELECT count(*) FROM sources WHERE text GLOB '*@uneven*'")"
}

test_constructs_callers_and_calls_with_libgomp() { check_constructs gcc; }
test_constructs_callers_and_calls_with_libomp() { check_constructs clang-19; }

test_an_array_has_one_peak_under_all_call_paths() {
  gcc -O2 -g "$PROGRAMS/call_paths.c" -o program
  profile ./program
  expect_equal 'scratch|1 first|2 second|3 grown|4 elsewhere|5 mapped|6' \
    "$(ask_profile "SELECT name, size_bytes / $MIB FROM arrays WHERE size_bytes >= $MIB
      ORDER BY size_bytes" | xargs)"
}

test_exceptions_unwind_as_without_the_runtime() {
  g++ -O2 -g "$PROGRAMS/unwinding.cpp" -o program
  profile ./program
  expect_equal '1100000 1' "$(cat "$OUT")"
  expect_equal $((2 * MIB)) "$(ask_profile "SELECT size_bytes FROM arrays WHERE name = 'values'")"
}

test_damaged_unwind_tables_cost_only_callers() {
  gcc -O2 -g "$PROGRAMS/call_paths.c" -o whole
  objcopy --dump-section .eh_frame=frames whole
  local from
  for from in '\016' '\010' '\020'; do
    LC_ALL=C tr "$from" '\177' <frames >damaged
    objcopy --update-section .eh_frame=damaged whole program
    profile ./program
    expect_equal 1 "$(ask_profile 'SELECT count(*) > 1 FROM arrays')"
  done
}

# check_mixed PLAIN_PART EXACT: `board` is global, so only a part that cannot name it leaves it exact.
check_mixed() {
  "$PARLANCE" gcc -O2 -g "$PROGRAMS/mixed_caller.c" "$1" -o program
  profile ./program
  expect_equal "board.cells|16384|$2|0 kept||0|1 returned|16777216|0|1 table||0|1" \
    "$(ask_profile 'SELECT name, bytes_written, exact, stall_seconds > 0.01 FROM arrays
      WHERE size_bytes ORDER BY name' | xargs)"
}

test_a_plain_library_under_probes() {
  gcc -O2 -g -shared -fPIC "$PROGRAMS/mixed_library.c" -o libmixed.so
  check_mixed "$PWD/libmixed.so" 1
}

test_a_plain_object_beside_probes() {
  gcc -O2 -g -c "$PROGRAMS/mixed_library.c"
  check_mixed mixed_library.o 0
}

run_tests

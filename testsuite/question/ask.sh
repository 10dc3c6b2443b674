#!/usr/bin/env bash
# Questions on a profile whose every figure is known.
source "$(dirname "$0")/../check.sh"
source "$HERE/../viewer/fixture.sh"

PROFILE=$SCRATCH/p.parlance
make_profile "$PROFILE" "$(cat "$HERE/../viewer/events.sql")"

holds() { expect_json "$2" "$PARLANCE" ask "$PROFILE" "$1" --format json; }
answers() { holds "$1" ".value == $2"; }

# refuses QUESTION MESSAGE CARETS
refuses() {
  expect_status 2 "$PARLANCE" ask "$PROFILE" "$1"
  expect_match "$2" "$ERR"
  expect_equal "  $1"$'\n'"  $3" "$(tail -n 2 "$ERR")"
}

test_of() {
  answers 'seconds' 12
  answers 'seconds of field' 6
  answers 'seconds of (no array)' 3
  answers 'bytes_read of by.x' 3000
  answers 'bytes_read of by.?' 4096
  answers 'sent_bytes of halo' 4096
  answers 'received_bytes of MPI_COMM_WORLD' 1024
  answers 'wait_seconds of guard' 1
  answers 'io_bytes of *.dat' 2048
  answers "io_bytes of 'it''s \"in\" and out.dat'" 2048
}

test_while() {
  answers 'seconds while flux executes' 10
  answers 'seconds while flux waits' 1
  answers 'seconds while flux.c:3' 7.5
  answers 'seconds while setup.c:34' 0.25
  answers 'wait_seconds while parallel for waits at barrier' 1
  answers 'seconds while Grid::operator()' 0.5
  answers 'seconds while operator*' 1.125
  answers 'seconds while Grid::*' 2
  answers 'seconds while pack and warm up and Grid::operator()' 0.5
  answers 'seconds while pack and flux' 0
  answers 'seconds while smooth' 2
  answers 'seconds while smooth evaluates' 0.875
}

test_an_array_is_active_throughout_its_loops() {
  answers 'seconds while halo writes' 0.5
  answers 'seconds while halo reads' 0
  answers 'seconds while halo sends' 0.25
  answers 'seconds while halo' 0.875
  answers 'bytes_read of by while halo' 4096
}

test_a_name_of_two_kinds() {
  answers 'seconds of weight' 1.48
  answers 'seconds while weight' 0
  answers 'seconds while array weight' 7.5
}

test_rows_add_up() {
  local kind
  for kind in array field function loop construct line thread rank peer phase sentence script \
    file lock communicator window verb; do
    holds "seconds by $kind" '([.rows[].value] | add) - 12 | fabs < 1e-9'
  done
  holds 'seconds by rank' '[.rows[] | [.rank, .value]] == [[0, 10], [1, 2]]'
  holds 'seconds while smooth by script' '[.rows[].verb] == ["compiles", "evaluates"]'
}

test_estimates_and_unmeasured_figures() {
  holds 'bytes_read of weight' '.exact'
  holds 'bytes_read' '.exact == false'
  holds 'bytes_written of cell' '.value == 0 and .exact == false'
  holds 'page_faults by array' '.value == null and .rows == []'
  expect_status 0 "$PARLANCE" ask "$PROFILE" 'bytes_read of cell'
  expect_match '^bytes_read of array cell: ~1(.00)? GiB' "$OUT"
  expect_output 'not measured' "$PARLANCE" ask "$PROFILE" page_faults
}

test_csv() {
  expect_status 0 "$PARLANCE" ask "$PROFILE" 'sent_bytes by rank' --format csv
  expect_equal $'name,rank,value,exact,samples\n1,1,4096,true,' "$(cat "$OUT")"
}

test_bad_questions() {
  refuses 'secnds' "did you mean 'seconds'" '^~~~~~'
  refuses 'seconds of wieght' "did you mean 'weight'" '           ^~~~~~'
  refuses 'seconds while lux waits' "did you mean 'flux'" '              ^~~'
  refuses 'seconds while flux wiats' "did you mean 'waits'" '                   ^~~~~'
  refuses 'seconds while operator()' "'Grid::operator\(\)', 'Mesh" '              ^~~~~~~~~~'
  refuses 'seconds of "w*"' 'there is no noun' '           ^~~~'
  refuses 'seconds by thred' "did you mean 'thread'" '           ^~~~~'
  refuses 'seconds of 配列 by' 'missing' '                  ^'
  refuses 'thread' 'no metric' '^~~~~~'
  expect_refusal 'at most 1000 bytes' "$PARLANCE" ask "$PROFILE" "$(printf '%01001d' 0)"
  expect_refusal 'put a question after' "$PARLANCE" ask "$PROFILE"
}

run_tests

#!/usr/bin/env bash
# The views of waits, files, messages and sentences, and what they add to an array's report.
source "$(dirname "$0")/../check.sh"
source "$HERE/fixture.sh"

make_events() { make_profile p.parlance "$(cat "$HERE/events.sql") ${1:-}"; }
shows() { expect_output "$1" "$PARLANCE" "${@:2}"; }

test_views() {
  make_events
  shows 'waits for lock +guard +setup.c:22 .* 3 +by +setup.c:31 +Grid::pack' report --view waits
  shows 'out.dat +by .* 2(.00)? KiB +4$' report --view files
  shows 'halo\[\] +MPI_COMM_WORLD +sent +1 +0 +4(.00)? KiB +2' report --view messages
  shows '^warm up ' report --view phases
  shows '^script +evaluates +smooth ' report --view sentences
  shows '^ +1 +solver +80 +0 ' report --view threads
}

test_transfer_columns_appear_only_with_transfers() {
  make_profile plain.parlance
  expect_status 0 "$PARLANCE" report plain.parlance
  expect_no_match 'I/O|sent|received' "$OUT"
  shows 'no file was read' report plain.parlance --view files
  make_events
  shows 'I/O +sent +received' report p.parlance
}

test_declared_level() {
  make_events
  expect_report '[.rows[].verb] == ["compiles", "evaluates"]' --level script --sort verb
  expect_refusal 'use one of: source, runtime, machine, script$' "$PARLANCE" report --level "it's"
}

test_array_sections() {
  make_events
  shows '^ +1 +4(.00)? KiB +-$' array halo
  expect_match '^ +0 +- +1(.00)? KiB$' "$OUT"
  expect_match '^by +source +halo\[\] +setup.c:31' "$OUT"
  shows '^waits for lock +guard +setup.c:22 .* setup.c:31' array by
  expect_match 'out.dat .* 2(.00)? KiB' "$OUT"
  expect_match '^Message buffers' "$OUT"
}

test_many_ranks_are_grouped() {
  make_events 'UPDATE cost SET peer = 1023 WHERE verb = 11'
  shows 'from 0 to 1023 in groups of 32' array halo
  expect_match '^ +0 \| {31}█\|$' "$OUT"
}

run_tests

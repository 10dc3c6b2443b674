#!/usr/bin/env bash
# Each way to move bytes counts each of them once, and the system calls are the kernel's.
source "$(dirname "$0")/../check.sh"

STREAMS=$SCRATCH/streams
"$PARLANCE" g++ -O2 -w "$HERE/programs/streams.cpp" -o "$STREAMS"

test_every_byte_counts_once() {
  local name
  for name in fscanf getc macro seek cin preadv2 aio sendfile copy wide; do seq 1000 3999 >in-$name; done
  expect_status 0 "$PARLANCE" run -o p.parlance "$STREAMS" <in-cin
  expect_json '.rows | map(select(.name | test("/(in|out)-"))) | group_by(.name) |
    map(map(.bytes_read + .bytes_written) | add) | length == 15 and unique == [15000]' \
    "$PARLANCE" report p.parlance --view files --format json
}

test_scanning_a_pipe_in_each_spelling() {
  local standard
  echo 'int scanf(const char *, ...); int main(void) { int n; while (scanf("%d", &n) == 1); }' >plain.c
  sed 's/^[^;]*;/#include <stdio.h>\n/' plain.c >standard.c
  for standard in plain standard; do
    gcc $standard.c -o scan
    seq 1000 3999 | "$PARLANCE" run -o p.parlance ./scan 2>"$ERR"
    expect_json '[.rows[] | [.name, .bytes_read, .calls]] == [["<stdin>", 15000, 3001]]' \
      "$PARLANCE" report p.parlance --view files --format json
  done
}

test_system_calls_of_streams() {
  local way
  for way in endl unitbuf cout fflush by-line; do
    expect_status 0 "$PARLANCE" run -o p.parlance "$STREAMS" $way
    expect_equal 60000 "$(sqlite3 p.parlance 'SELECT sum(system_calls) FROM cost')"
    expect_json 'any(.rows[]; .property == "small-io" and (.evidence | startswith("60 k calls")))' \
      "$PARLANCE" diagnose p.parlance --format json
  done
}

test_a_call_that_moves_nothing_needs_no_stream() {
  cat >nothing.c <<'END'
#include <stdio.h>
int main(int count, char **words) {
  FILE *none = (FILE *)words[count];
  return fwrite(*words, 1, count - 1, none) || fread(*words, 1, count - 1, none) || fgets(*words, count - 1, none);
}
END
  gcc nothing.c -o nothing
  expect_status 0 "$PARLANCE" run -o p.parlance ./nothing
}

test_flushing_all_streams_while_another_thread_forks() {
  gcc -O2 "$HERE/programs/flush_and_fork.c" -o flush_and_fork
  expect_status 0 "$PARLANCE" run -o p.parlance ./flush_and_fork
  expect_no_match 'no room' "$ERR"
  expect_json '[.rows[] | select(.name | test("/out-"))] | group_by(.name) |
    map(map(.bytes_written) | add) | length == 100 and unique == [3]' \
    "$PARLANCE" report p.parlance --view files --format json --top 1000
}

run_tests

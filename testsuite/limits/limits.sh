#!/usr/bin/env bash
# Past each limit of docs/limits.md, the program finishes, and a note or a refusal says what was lost.
# The tests of questions and of rules hold the limits on their length and time.
source "$(dirname "$0")/../check.sh"
source "$HERE/sized.sh"

EXCESS=$SCRATCH/excess
"$PARLANCE" gcc -pthread -I"$ROOT/include" -o "$EXCESS" "$HERE/programs/excess.c"

profile() {
  expect_status 0 "$PARLANCE" run -o out "$@"
  expect_equal "done" "$(cat "$OUT")"
}

# profile_sized KIND SIZE [OPTION...]. Only a run without the runtime can tell what the machine allows.
profile_sized() {
  "sized_$1" "$2" >program.c
  "$PARLANCE" gcc -pthread -o program program.c
  capture ./program
  ((STATUS != 77)) || skip "this user may not have $2 $1"
  profile "${@:3}" ./program
}

expect_note() { expect_report "any(.notes[]; .text | test(\"$1\"))" out; }

expect_written() {
  expect_equal "$1" "$(sqlite3 out "SELECT bytes_written FROM arrays WHERE name = 'values'")"
}

test_threads_at_once() {
  profile_sized threads 8200
  expect_note '^[0-9]+ times, a thread found no room'
  expect_equal 8192 "$(sqlite3 out 'SELECT count(*) FROM threads')"
}

test_threads_in_all() {
  profile "$EXCESS" threads
  expect_note '^17 times, a thread found no room'
  expect_written $((16400 * 8))
}

test_call_paths() {
  profile_sized paths 18 --exact
  expect_note '^[0-9]+ call paths found no room'
  expect_written $((8 << 18))
}

# Three wrappers, each with 33 calls of the next, make 35,937 ways for a block to come.
test_allocation_sites() {
  local i
  {
    printf '#include <stdio.h>\n#include <stdlib.h>\nvoid *f0(int n) { return malloc(8 + n); }\n'
    for i in 1 2 3; do
      echo "void *f$i(int n) { switch (n % 33) {"
      printf "case %d: return f$((i - 1))(n / 33);\n" {0..32}
      echo '} return NULL; }'
    done
    echo 'int main(void) { for (int n = 0; n < 35937; n++) { void *p = f3(n); free(p); }'
    echo 'puts("done"); }'
  } >program.c
  "$PARLANCE" gcc -o program program.c
  profile ./program
  expect_note '^[0-9]+ allocation sites found no room'
}

# A deep one runs mostly clean, to spare the stack.
test_recursion_has_no_limit() {
  profile "$EXCESS" recursion
  expect_report '.rows[] | select(.name == "values")
    | .exact == false and (.bytes_written / (20000 * 8) - 1 | fabs) < 0.05' out
  expect_no_match 'no room' "$ERR"
  profile --exact "$EXCESS" recursion
  expect_written $((20000 * 8))
  expect_no_match 'no room' "$ERR"
}

test_nested_loops() {
  profile_sized nest 100
  expect_written $((256 * 8))
}

test_names() {
  profile "$EXCESS" names
  expect_note '^[0-9]+ names found no room'
  expect_written 8
}

test_the_length_of_a_name() {
  profile "$EXCESS" name
  expect_equal 487 "$(sqlite3 out "SELECT length(name) FROM arrays WHERE name LIKE 'nnn%'")"
}

test_rules_in_a_folder() {
  local i
  profile "$EXCESS"
  mkdir rules
  for i in {1..1001}; do printf 'title: t\ncondition: 0\nseverity: 0\n' >"rules/r$i.rule"; done
  expect_refusal 'at most 1000 rules' "$PARLANCE" diagnose out --rules rules
}

run_tests

#!/usr/bin/env bash
# The program is rebuilt or deleted after it ran. No name of the new one gets into a profile.
source "$(dirname "$0")/subject.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

sed 's/values/other/g; s/fill/impostor/g' "$SOURCE" >"$SCRATCH/other.c"

expect_no_wrong_name() {
  expect_match "subject (has changed|is gone|lacks)" <(sqlite3 "$1" 'SELECT text FROM notes')
  expect_no_match 'impostor' <(sqlite3 "$1" .dump)
}

test_after_the_profile_is_written() {
  cp "$SOURCE" subject.c
  "$PARLANCE" gcc -O1 -pthread -o subject subject.c
  expect_own_result "$PARLANCE" run ./subject
  # Graphviz writes the parts of one drawing in an order that changes from run to run.
  show() {
    "$PARLANCE" report --view loops && "$PARLANCE" array values &&
      page_tables <("$PARLANCE" html -o -) | jq -e 'select(.sources and .graphs) | del(.graphs)'
  }
  show >before
  cp "$SCRATCH/other.c" subject.c
  gcc -O1 -pthread -o subject subject.c
  show | cmp before
  rm subject subject.c
  show | cmp before
}

test_a_script_that_removes_its_program() {
  cp "$SUBJECT" subject
  # shellcheck disable=SC2016 # The profiled shell expands it.
  expect_own_result "$PARLANCE" run -o out sh -c './subject; status=$?; rm ./*; exit $status'
  expect_whole out
}

# rebuild_before_the_merge FLAG...
rebuild_before_the_merge() {
  "$PARLANCE" gcc -O1 -g -pthread "$@" -o subject "$SOURCE"
  expect_own_result "$PARLANCE" run --keep-segments kept ./subject
  expect_whole subject.parlance
  expect_no_match 'changed' "$ERR"
  "$PARLANCE" gcc -O2 -g -pthread "$@" -o subject "$SCRATCH/other.c"
  expect_status 0 "$PARLANCE" merge -o copied kept
  expect_whole copied
  expect_match '^-O1 ' <(sqlite3 copied "SELECT value FROM fact WHERE name = 'flags'")
  expect_no_match 'impostor|changed' <(sqlite3 copied 'SELECT name FROM noun UNION SELECT kind FROM note')
  rm kept/*.binary
  expect_status 0 "$PARLANCE" merge -o rebuilt kept
  expect_no_wrong_name rebuilt
  rm subject
  expect_status 0 "$PARLANCE" merge -o deleted kept
  expect_no_wrong_name deleted
}

test_before_the_merge() { rebuild_before_the_merge -Wl,--build-id; }

test_before_the_merge_with_no_build_id() { rebuild_before_the_merge -Wl,--build-id=none; }

# Such a program has no tables that could show the change, only symbols.
test_a_plain_program_with_no_build_id() {
  echo 'int main(void) { for (volatile int i = 0; i < 40000000; i++) {} }' >plain.c
  gcc -g -Wl,--build-id=none -o subject plain.c
  expect_status 0 "$PARLANCE" run --keep-segments kept ./subject
  { sed 's/main/impostor/' plain.c && echo 'int main(void) {}'; } >other.c
  gcc -g -Wl,--build-id=none -o subject other.c
  expect_status 0 "$PARLANCE" merge -o copied kept
  expect_equal main "$(sqlite3 copied 'SELECT name FROM functions ORDER BY self_seconds DESC LIMIT 1')"
  rm kept/*.binary
  expect_status 0 "$PARLANCE" merge -o rebuilt kept
  expect_no_wrong_name rebuilt
}

run_tests

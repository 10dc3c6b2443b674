#!/usr/bin/env bash
# What a real run records about itself, and `parlance list`.
source "$(dirname "$0")/../check.sh"

fact() { sqlite3 -readonly "$1" "SELECT value FROM facts WHERE name = '$2'"; }

test_only_listed_variables_are_kept() {
  expect_status 0 env {API,OMP,OMPI,OMPI_MCA,PMIX}_TOKEN=hunter2 OMP_SCHEDULE=guided \
    "$PARLANCE" run --label 'first try' -o a.parlance true
  expect_no_match 'hunter2|_TOKEN' a.parlance
  expect_equal guided "$(fact a.parlance OMP_SCHEDULE)"
  expect_equal 'first try' "$(fact a.parlance label)"
  expect_equal "$(uname -srm)" "$(fact a.parlance kernel)"
  expect_empty "$(fact a.parlance commit)"
}

test_the_commit_is_read_without_running_the_repositorys_programs() {
  git init -q .
  echo one >data
  echo 'data filter=spy' >.gitattributes
  git add .
  git -c user.name=n -c user.email=n@example.org commit -qm first
  printf '#!/bin/sh\ntouch "%s/ran"\ncat\n' "$PWD" >.git/hooks/post-index-change
  chmod +x .git/hooks/post-index-change
  for key in core.fsmonitor filter.spy.clean; do git config $key "$PWD/.git/hooks/post-index-change"; done
  git config filter.spy.required true
  touch -d yesterday data
  expect_status 0 "$PARLANCE" run -o clean true
  echo two >data
  expect_status 0 "$PARLANCE" run -o dirty true
  expect_equal "$(git rev-parse HEAD)" "$(fact clean commit)"
  expect_equal "$(git rev-parse HEAD)-dirty" "$(fact dirty commit)"
  [[ ! -e ran ]] || fail "git ran a program of the repository's"
}

test_two_builds_are_listed_and_compared() {
  cat >sum.c <<'END'
double terms[1000];
int main(void) {
  for (int i = 0; i < COUNT; i++) terms[i] = i;
  return terms[1] != 1;
}
END
  "$PARLANCE" gcc -O1 -DCOUNT=500 -DKEY=hunter2 -I "$PWD" -o sum sum.c
  expect_status 0 "$PARLANCE" run --exact --keep-segments kept ./sum
  expect_status 0 "$PARLANCE" merge --label merged -o merged kept
  expect_equal merged "$(fact merged label)"
  "$PARLANCE" clang-19 -O2 -D COUNT=1000 -o sum sum.c
  expect_status 0 "$PARLANCE" run --exact --label more ./sum
  echo junk >junk.parlance
  expect_json '[.rows[] | [.file, .label, .flags, (.compiler | test("clang"))]] == [
    ["sum.parlance", "more", "-O2 -DCOUNT=1000", true], ["sum.1.parlance", null, "-O1 -DCOUNT=500", false]]' \
    "$PARLANCE" list --format json
  expect_match 'skipped: junk.parlance' "$ERR"
  expect_status 3 "$PARLANCE" diff sum.parlance --metric bytes_written --fail-above 5%
  expect_match 'array terms grew by 100 %' "$ERR"
  expect_match '^flags +-O1 -DCOUNT=500 +-O2 -DCOUNT=1000' "$OUT"
}

test_a_plain_binary_has_its_flags_from_dwarf() {
  echo 'int main(void) { return 0; }' | gcc -g -O1 -x c -o plain -
  expect_status 0 "$PARLANCE" run ./plain
  expect_match ' -O1' <(fact plain.parlance flags)
}

test_empty_runs_and_folders() {
  expect_json '.rows == []' "$PARLANCE" list --format json
  expect_refusal 'name a folder' "$PARLANCE" list nowhere
  for _ in 1 2; do expect_status 0 "$PARLANCE" run true; done
  expect_output '^elapsed ' "$PARLANCE" diff
}

run_tests

#!/usr/bin/env bash
# Rules and exclusion lists read the same however an editor saved them.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

untidy() { sed '1s/^/\xEF\xBB\xBF/; s/$/ \r\n\r/'; }

rule() { printf '%s\n' 'condition: 1' 'severity:' '  0.25 + 0.5' 'advice: Act.'; }

test_rules() {
  make_profile a.parlance
  mkdir rules
  local change
  for change in untidy 'tr \n \r' 'sed s/^/\x20\x20\x20\x20/' 'sed s/^/\t/'; do
    rule | $change >rules/mine.rule
    expect_json 'any(.rows[]; .property == "mine" and .severity == 0.75 and .advice == "Act.")' \
      "$PARLANCE" diagnose --rules rules --format json
  done
  rule | iconv -t UTF-16 >rules/mine.rule
  expect_refusal 'mine.rule.*save it as UTF-8' "$PARLANCE" diagnose --rules rules
}

test_exclusion_lists() {
  printf 'int %s(int *a) { return *a; }\n' first second third >three.c
  cp three.c other.c
  PARLANCE_EXCLUDE_FUNCTIONS=$(printf 'first\n  third\n' | untidy) \
  PARLANCE_EXCLUDE_FILES=$(printf 'other.c\nnone.c\n' | untidy) "$PARLANCE" gcc -c three.c other.c
  expect_json '[.rows[] | select(.reason // "" | test("excluded")) | .name] == ["first", "third"]' \
    "$PARLANCE" map three.o --view nouns --format json
  expect_json '[.rows[].instrumented] == [false]' "$PARLANCE" map other.o --format json
  PARLANCE_EXCLUDE_FILES=$'\xFF\xFEother.c' expect_status 0 "$PARLANCE" gcc -c other.c
  expect_match 'PARLANCE_EXCLUDE_FILES .*UTF-16.*UTF-8' "$ERR"
}

run_tests

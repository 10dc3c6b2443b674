#!/usr/bin/env bash
# Every command replaces an earlier output of its own kind, and nothing else.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

PROFILE=$PWD/solver.parlance
make_profile "$PROFILE"
# Each is an ending, and the command that writes such a file.
WRITERS=("html html $PROFILE" "html diff $PROFILE $PROFILE" "txt diff $PROFILE $PROFILE"
  "json diff $PROFILE $PROFILE" "csv diff $PROFILE $PROFILE" "dot graph $PROFILE"
  "svg graph $PROFILE" "png graph $PROFILE" "pdf graph $PROFILE"
  "svg scale $PROFILE $PROFILE --sizes 1,2" "html scale $PROFILE $PROFILE --sizes 1,2")
for format in pprof folded speedscope callgrind sarif; do WRITERS+=("$format export $PROFILE"); done

test_only_an_earlier_output_is_replaced() {
  local writer words
  for writer in "${WRITERS[@]}"; do
    read -ra words <<<"$writer"
    printf '<!doctype html> rows 1\nsteps 20\n' >"out.${words[0]}"
    cp "out.${words[0]}" own
    expect_status 1 "$PARLANCE" "${words[@]:1}" -o "out.${words[0]}"
    expect_match 'no earlier output of this kind; choose another' "$ERR"
    cmp own "out.${words[0]}"
    : >"out.${words[0]}"
    expect_status 0 "$PARLANCE" "${words[@]:1}" -o "out.${words[0]}"
    ln -f "out.${words[0]}" first
    expect_status 0 "$PARLANCE" "${words[@]:1}" -o "out.${words[0]}"
    [[ ! first -ef out.${words[0]} ]] || fail "$writer did not replace its output"
  done
}

test_links_and_default_names() {
  echo 'int main;' >main.c
  cp /bin/true program
  cp "$PROFILE" .
  ln -s main.c solver.html
  ln program solver-data.svg
  ln -s main.c true.parlance
  ln -s program merged.parlance
  ln -s solver.parlance solver.folded
  expect_refusal 'it is a source file' "$PARLANCE" html solver.parlance
  expect_refusal 'it is a program' "$PARLANCE" graph solver.parlance
  expect_refusal 'it is a profile' "$PARLANCE" export solver.parlance --to folded
  expect_refusal 'it is a source file' "$PARLANCE" export solver.parlance --to folded -o main.c
  expect_refusal 'it is a program' "$PARLANCE" export solver.parlance --to folded -o program
  expect_refusal 'it is a source file' "$PARLANCE" run true
  expect_status 0 "$PARLANCE" run -o out --keep-segments kept true
  expect_refusal 'it is a program' "$PARLANCE" merge kept
  expect_equal 'int main;' "$(cat main.c)"
  cmp /bin/true program
  cmp "$PROFILE" solver.parlance
}

test_a_file_that_the_program_makes_stays() {
  expect_status 1 "$PARLANCE" run -o made cp /bin/true made
  expect_match 'it is a program; the measurements are kept' "$ERR"
  cmp /bin/true made
}

test_a_snapshot_replaces_only_a_snapshot() {
  cp "$PROFILE" taken.parlance
  # shellcheck disable=SC2016 # The profiled shell expands it.
  expect_status 0 "$PARLANCE" run -o out sh -c \
    'for _ in 1 2; do env -u LD_PRELOAD "$PARLANCE" steer $$ snapshot -o taken.parlance; done'
  cmp "$PROFILE" taken.1.parlance
  expect_equal 'out taken.1.parlance taken.parlance' "$(echo *)"
}

test_scale_keeps_an_earlier_log() {
  mkdir study
  echo mine >study/run-s1.log
  capture "$PARLANCE" scale --sizes 1,2 --folder study -- echo '{size}'
  expect_equal 'mine 1' "$(cat study/run-s1.log) $(head -1 study/run-s1.1.log)"
}

run_tests

#!/usr/bin/env bash
# `parlance report` on profiles whose figures are known.
source "$(dirname "$0")/../check.sh"
source "$HERE/fixture.sh"

make_profile known.parlance
KNOWN=$PWD/known.parlance

report() { expect_status 0 "$PARLANCE" report "$@"; }
shows() { expect_output "$1" "$PARLANCE" report "${@:2}"; }

# The first word of each row of the table in $OUT.
first_words() { sed '1,/^$/d' "$OUT" | sed '1d; /^[~0-9]/d' | awk '{ print $1 }' | xargs; }

on_terminal() { TERM=xterm script -qec "$*" /dev/null </dev/null >"$OUT"; }

test_array_view() {
  shows '^array +allocated at +size +time +cause +stalled +waited +read +written +hottest loop' "$KNOWN"
  expect_match '^mesh.field +setup.c:2 +256 MiB +60 % +irregular +50 % +10.0 % +2.5 GiB +0 B +flux.c:3 +irregular$' "$OUT"
  expect_match '^\(no array\) +25 %' "$OUT"
  expect_equal "mesh.field weight cell (no" "$(first_words)"
  expect_no_match $'\033| $' "$OUT"
}

test_overhead() {
  local profiled="INSERT INTO verb VALUES (30, 'is profiled', 'runtime', 0, 1);
    INSERT INTO cost (thread, verb, seconds, bytes, count, estimated, line_bytes)
    VALUES (1, 30, 1.0, 0, 0, 0, 0); UPDATE launch SET"
  shows '^estimated overhead: under 1 %$' "$KNOWN"
  make_profile within "$profiled budget = 0.2, exact = 0"
  shows '^estimated overhead: about 1[0-9] %$' within
  make_profile over "$profiled budget = 0.005, exact = 0"
  shows 'over the budget of 0.5 %: .*are never estimated' over
  make_profile exact "$profiled budget = 0.03, exact = 1"
  shows 'over the budget of 3 %: --exact' exact
}

test_overhead_includes_starting_and_writing() {
  make_profile written "INSERT INTO fact SELECT 'setup_seconds', seconds / 10 FROM launch;
    UPDATE launch SET budget = 0.03"
  shows '^estimated overhead: under 1 %; starting and writing the profile add 10 %$' written
  expect_equal '0.1|0.1|0' "$(sqlite3 written "SELECT round(overhead_share, 6), round(setup_share, 6),
    (SELECT count(*) FROM facts WHERE name = 'setup_seconds') FROM run")"
}

test_other_views() {
  shows '^flux.c:3 +flux +75 % .* 7 +1.25 M$' "$KNOWN" --view loops
  shows '^parallel for +flux.c:2 +flux +75 % +10.0 % +7$' "$KNOWN" --view constructs
  shows '^flux +flux.c:1 +100.0 %' "$KNOWN" --view functions
  shows ' 1 +5 s +1 s ' "$KNOWN" --view threads
}

test_coverage() {
  shows '^coverage: 75 % on named arrays; 25 % code with no arrays$' "$KNOWN" --view loops
  expect_report '.coverage[0] | .what == "named arrays" and .share == 0.75' "$KNOWN"
}

test_digits_follow_the_samples() {
  make_profile many.parlance "UPDATE cost SET count = count * 100"
  shows '^weight .* 14.8 % .* 0 % '
  make_profile few.parlance "UPDATE cost SET count = count / 30"
  shows '^weight .* 10 % ' few.parlance
}

test_no_array_to_blame() {
  make_profile computing.parlance "UPDATE cost SET verb = 1, array = NULL WHERE verb IN (2, 3)"
  shows '^note: No array is to blame'
}

test_a_busy_machine_is_noted() {
  make_profile busy.parlance "UPDATE thread SET preempted_seconds = 3"
  shows '^note: The threads lacked a processor for 60 % of their time'
}

test_overhead_without_a_sample_in_the_program() {
  make_profile calls.parlance "INSERT INTO verb VALUES (30, 'is profiled', 'runtime', 0, 1);
    UPDATE cost SET count = 0; UPDATE cost SET verb = 30 WHERE verb = 1"
  expect_equal '0|1' "$(sqlite3 calls.parlance 'SELECT samples, overhead_share > 0 FROM run')"
}

test_policies() {
  make_profile shared.parlance "INSERT INTO array_set VALUES (1, '{cell, weight}');
    UPDATE cost SET among = 1 WHERE array = 5 AND verb = 1"
  shows '^\{cell, weight\} +.* 15 % ' --policy merge
  expect_report '.view == "arrays" and ([.rows[].seconds] | add | round) == 10' --policy merge
  report --policy split
  expect_no_match '\{' "$OUT"
  expect_refusal "no policy 'both'.*split or merge" "$PARLANCE" report --policy both
}

test_levels() {
  shows '^cell +reads +loop in flux +flux.c:3 +- +~1 GiB' "$KNOWN" --level source
  shows '^mesh.field +waits at barrier +parallel for +flux.c:2 +10 % +7$' "$KNOWN" --level runtime
  shows '^mesh.field +stalls .* 50 % +1250$' "$KNOWN" --level machine --sort time
  expect_refusal "no level 'low'.*machine" "$PARLANCE" report "$KNOWN" --level low
  expect_refusal "leave out --view" "$PARLANCE" report "$KNOWN" --level source --view loops
}

test_estimates_are_marked() {
  shows '^cell .* ~0.2 % .* ~1 GiB' "$KNOWN"
  expect_match '^~ marks an estimate' "$OUT"
  report "$KNOWN" --top 2
  expect_no_match '~' "$OUT"
}

test_json() {
  expect_json '.schema == 1 and .view == "arrays" and (.rows | length) == 4 and (.rows[0] |
    .name == "mesh.field" and .line == 2 and .bytes_read == 2684354560 and .seconds == 6 and
    .exact == true and has("page_faults") and .page_faults == null) and .rows[3].exact == false' \
    "$PARLANCE" report --format json "$KNOWN"
}

test_csv() {
  shows '^name,file,line,size_bytes,bytes_read,bytes_written,exact,seconds,' "$KNOWN" --format=csv
  expect_match '^mesh.field,/src/setup.c,2,268435456,2684354560,0,true,6,5,1,' "$OUT"
  expect_equal 5 "$(wc -l <"$OUT")"
}

test_sort() {
  report "$KNOWN" --sort bytes_read
  expect_equal "weight mesh.field cell (no" "$(first_words)"
  report "$KNOWN" --sort size
  expect_equal "cell mesh.field weight (no" "$(first_words)"
  report "$KNOWN" --sort name
  expect_equal "cell mesh.field weight (no" "$(first_words)"
  expect_report '[.rows[].line] == [1, 1, 2, null]' "$KNOWN" --sort line
  COLUMNS=40 report "$KNOWN" --sort written
  expect_match 'written' "$OUT"
  expect_refusal "cannot sort arrays by '1; DROP'.*bytes_read" "$PARLANCE" report "$KNOWN" --sort '1; DROP'
}

test_top() {
  report "$KNOWN" --top 1
  expect_equal "mesh.field (no" "$(first_words)"
  expect_match '^1 of 3 shown' "$OUT"
  expect_report '.rows | length == 2' "$KNOWN" --top 2
}

test_only_text_is_cut_short_by_default() {
  make_profile long.parlance "
    WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 2096)
    INSERT INTO noun (id, kind, name, counts_entries, counts_iterations)
    SELECT i, 'array', 'a' || i, 0, 0 FROM n;
    INSERT INTO array (noun, storage) SELECT id, 'heap' FROM noun WHERE id >= 100"
  shows '^20 of 2000 shown'
  report --top all
  expect_equal 1997 "$(grep -c '^a[0-9]' "$OUT")"
  expect_report '.rows | length == 2001'
}

test_full_disk_is_reported() {
  "$PARLANCE" report "$KNOWN" >/dev/full 2>"$ERR" && fail "the lost output went unnoticed"
  expect_match 'cannot write the output: No space' "$ERR"
}

test_fits_the_terminal() {
  make_profile wide.parlance "UPDATE noun SET name = printf('%.60c', '配') || '.end' WHERE id = 4"
  local width view
  for width in 30 50 80 120; do
    for view in fields loops constructs functions threads arrays; do
      COLUMNS=$width report --view $view
      (($(wc -L <"$OUT") <= width)) || fail "wider than $width: $(cat "$OUT")"
    done
    expect_match '^配+…配+\.end .*60 %' "$OUT"
  done
  on_terminal "stty cols 50; NO_COLOR=1 '$PARLANCE' report"
  (($(wc -L <"$OUT") <= 50)) || fail "wider than the terminal: $(cat "$OUT")"
  expect_match '\.end ' "$OUT"
}

test_colours() {
  on_terminal "'$PARLANCE' report '$KNOWN'"
  expect_match $'\033\\[[0-9;]+mmesh.field' "$OUT"
  on_terminal "NO_COLOR=1 '$PARLANCE' report '$KNOWN'"
  expect_match mesh.field "$OUT"
  expect_no_match $'\033' "$OUT"
}

test_files_of_one_name_are_told_apart() {
  make_profile namesakes.parlance "UPDATE file SET path = '/src/' || id || '/main.c'"
  shows ' 1/main.c:2 .* 2/main.c:3 '
}

test_names_stay_text() {
  make_profile odd.parlance "UPDATE noun SET name = '=a,\"' || CAST(x'1b0aff' AS TEXT) WHERE id = 4"
  shows '^=a,"\?\?� '
  expect_report '.rows[0].name == "=a,\"\u001b\n\ufffd"'
  report --format csv
  expect_match "^\"'=a,\"\"" "$OUT"
}

test_notes_are_shown_in_every_format() {
  make_profile noted.parlance "INSERT INTO note (kind, text) VALUES ('kind', 'mind this')"
  shows '^note: mind this$'
  expect_report '.notes[0].text == "mind this"'
  report --format csv
  expect_match 'mind this' "$ERR"
}

test_an_empty_view_says_why() {
  make_profile serial.parlance "DELETE FROM cost WHERE sas = 2;
    DELETE FROM sas WHERE id = 2; UPDATE sas SET parent = 1, construct = NULL WHERE id = 3"
  shows 'no instrumented OpenMP construct ran.*-fopenmp' --view constructs
  expect_report '.rows == []' --view constructs
  expect_match 'no instrumented OpenMP construct ran' "$ERR"
}

test_unmeasured_is_not_zero() {
  make_profile short.parlance "DELETE FROM cost WHERE verb IN (1, 2)"
  expect_report 'all(.rows[]; .seconds == null)'
  report
  expect_no_match 'stalled' "$OUT"
  expect_equal "weight mesh.field cell (no" "$(first_words)"
}

test_a_run_that_only_waits_has_times() {
  make_profile idle.parlance "DELETE FROM cost WHERE verb IN (1, 2); UPDATE thread SET seconds = 0.5"
  expect_report '[.rows[].seconds] | add == 1'
}

test_newest_profile() {
  make_profile b.parlance "UPDATE launch SET command = 'newest'"
  cp "$KNOWN" a.parlance
  cp "$KNOWN" c.parlance
  touch -d '1 hour ago' a.parlance c.parlance
  mkdir folder.parlance
  shows '^newest$'
}

test_a_damaged_profile_prints_nothing() {
  cp "$KNOWN" damaged.parlance
  sqlite3 damaged.parlance 'DROP TABLE array_total'
  expect_refusal "damaged.parlance.*parlance run" "$PARLANCE" report --format json
}

run_tests

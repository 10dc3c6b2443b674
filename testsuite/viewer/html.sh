#!/usr/bin/env bash
# `parlance html`. What the page does in a browser is checked in testsuite/page.
source "$(dirname "$0")/../check.sh"
source "$HERE/fixture.sh"

before_each() { make_profile solver.parlance; }

test_the_page_holds_the_profile() {
  expect_status 0 "$PARLANCE" html solver.parlance -o out.html
  expect_json '.arrays.rows[0][0] == "mesh.field" and (.sources.rows | length) == 2' \
    page_tables out.html
  expect_no_match '(src|href)="?[^"d]|https?:' out.html
}

test_no_source_leaves_none() {
  expect_status 0 "$PARLANCE" html --no-source
  page_tables solver.html >tables.json
  expect_match 'mesh.field' tables.json
  expect_no_match 'sum \+=|int i = 0|double \*weight' tables.json
}

test_default_names() {
  # Without Graphviz, whose layouts vary from run to run.
  expect_status 0 env PATH=/none "$PARLANCE" html
  PATH=/none "$PARLANCE" html -o - | cmp - solver.html
}

test_source_stays_text() {
  make_profile odd.parlance "$(cat "$ROOT/testsuite/page/odd.sql")"
  expect_status 0 "$PARLANCE" html odd.parlance
  expect_no_match 'id="odd"' odd.html
  expect_json '.sources.rows[0][1] | endswith("</script><!--<b id=\"odd\">\ufffd")' \
    page_tables odd.html
}

test_unwritable_output() {
  expect_refusal "cannot write 'no/out.html'.*-o" "$PARLANCE" html -o no/out.html
  expect_refusal "cannot write '/dev/full'" "$PARLANCE" html -o /dev/full
}

test_nothing_is_lost() {
  echo earlier >solver.html
  sqlite3 solver.parlance 'DROP TABLE array_total'
  expect_refusal "damaged" "$PARLANCE" html
  expect_equal earlier "$(cat solver.html)"
}

run_tests

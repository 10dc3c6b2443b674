#!/usr/bin/env bash
# Profiles of every released format open whole. N.parlance.gz is a run of examples/seep that the
# release of format N wrote, with the host's name replaced.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

# for_each_format FUNCTION: calls it with each format's number, and its profile as old.parlance.
for_each_format() {
  for packed in "$HERE"/*.parlance.gz; do
    gzip -dc "$packed" >old.parlance
    "$1" "$(basename "$packed" .parlance.gz)"
    gzip -dc "$packed" | cmp - old.parlance
  done
}

# Each figure that the old release's own view has is still reported.
expect_same_rows() {
  sqlite3 -readonly -json old.parlance "SELECT * FROM $1" >stored.json
  expect_status 0 "$PARLANCE" report old.parlance --view "$1" --format json
  jq -e --slurpfile stored stored.json '
    def plain: map(map_values(if type == "boolean" then (if . then 1 else 0 end)
      elif type == "number" then (. * 1e6 + 0.123 | round) else . end)) | sort;
    ($stored[0] // []) as $old
    | (.rows | map(with_entries(select(.key | in($old[0]))) | del(.exact)) | plain)
      == ($old | map(del(.exact)) | plain)' "$OUT" >/dev/null || fail "view $1 has changed"
}

every_command_opens() {
  for view in arrays fields loops constructs functions threads waits files messages phases sentences; do
    expect_status 0 "$PARLANCE" report old.parlance --view "$view"
    expect_match '^estimated overhead: [a-z]+ [0-9.]+ %' "$OUT"
    expect_same_rows "$view"
  done
  for option in --policy=merge --level={source,runtime,machine}; do
    expect_json 'any(.rows[]; .name == "inflow" or .array == "inflow")' \
      "$PARLANCE" report old.parlance "$option" --format json
  done
  expect_status 0 "$PARLANCE" array old.parlance bed.pores
  expect_match 'transport.c:17' "$OUT"
  expect_json "[(.history | length), (.history | map(.bin) | add), (.parts | length)] == [$(
    sqlite3 -readonly -csv old.parlance "SELECT count(*), sum(bin),
      (SELECT count(*) FROM array_parts WHERE array = 'bed.pores')
      FROM array_history WHERE array = 'bed.pores'"
  )]" "$PARLANCE" array old.parlance bed.pores --format json
  expect_json '.value > 1e8' "$PARLANCE" ask old.parlance 'bytes_read of inflow by loop' --format json
  expect_json 'any(.rows[]; .array == "inflow")' "$PARLANCE" diagnose old.parlance --format json
  for kind in data mapping search; do
    expect_status 0 "$PARLANCE" graph old.parlance --kind "$kind" -o -
    expect_match '<b>(inflow|bed.pores)</b>' "$OUT"
  done
  expect_json '(.significant | not) and any(.rows[]; .name == "inflow" and .change == "same")' \
    "$PARLANCE" diff old.parlance old.parlance --format json
  expect_json 'any(.rows[]; .file == "old.parlance" and .threads > 0)' "$PARLANCE" list --format json
  for format in folded speedscope callgrind sarif; do
    expect_status 0 "$PARLANCE" export old.parlance --to $format -o -
    expect_match 'inflow' "$OUT"
  done
  expect_status 0 "$PARLANCE" export old.parlance --to pprof
  expect_match 'inflow' <(gzip -dc old.pb.gz)
  expect_json '[.rows[].size] | add == 2' "$PARLANCE" report old.parlance --view groups --format json
  expect_json '.rows | length == 3' "$PARLANCE" scale old.parlance old.parlance --sizes 1,2 \
    --predict-size 4 --format json
  expect_status 0 "$PARLANCE" html old.parlance -o page.html
  expect_match 'build_network.*overhead_share' <(page_tables page.html)
}

test_every_command_opens_them() { for_each_format every_command_opens; }

columns_of() {
  sqlite3 "$1" "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
                WHERE t.type = 'table' OR t.name GLOB '*_total'
                UNION SELECT name, '' FROM sqlite_schema WHERE type = 'index'"
}

has_todays_tables() {
  cp old.parlance migrated
  for ((next = $1 + 1; next <= $(sqlite3 new 'PRAGMA user_version'); next++)); do
    sqlite3 -bail migrated <"$ROOT/nvmodel/sql/to_format_$next.sql"
  done
  diff <(columns_of new) <(columns_of migrated)
}

test_migrations_give_todays_tables() {
  expect_status 0 "$PARLANCE" run -o new true
  for_each_format has_todays_tables
}

test_stale_views_are_replaced() {
  expect_status 0 "$PARLANCE" run -o new true
  sqlite3 new 'DROP VIEW threads; DROP VIEW run; CREATE VIEW run AS SELECT 1'
  expect_json '.rows | length == 1' "$PARLANCE" report new --view threads --format json
}

run_tests

#!/usr/bin/env bash
# The SQL and pandas examples of docs/exports.md run as they stand, on a real profile.
source "$(dirname "$0")/../check.sh"

# blocks LANGUAGE: writes each of the page's blocks to a numbered file with that suffix.
blocks() {
  awk -v language="$1" '/^```/ { file = $0 == "```" language ? ++count "." language : ""; next }
    file { print >file }' "$ROOT/docs/exports.md"
  gzip -dc "$ROOT/testsuite/formats/2.parlance.gz" >seep.parlance
}

test_the_queries_find_the_costliest_array() {
  blocks sql
  for query in *.sql; do
    expect_output '^inflow\|' sqlite3 -bail -readonly seep.parlance ".read $query"
  done
}

test_pandas_has_our_totals() {
  blocks python
  cat ./*.python - >all.py <<'END'
total = profile.execute("SELECT thread_seconds FROM run").fetchone()[0]
assert abs(arrays.seconds.sum() - total) < 1e-6
assert abs(by_thread.sum().sum() - total) < 1e-6
assert pd.isna(arrays.bytes_read["(no array)"])
END
  expect_output '^inflow ' /usr/bin/python3 all.py
}

run_tests

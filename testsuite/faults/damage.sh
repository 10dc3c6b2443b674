#!/usr/bin/env bash
# Every command that reads a profile refuses one that is cut, foreign or newer, and leaves it alone.
source "$(dirname "$0")/subject.sh"

READERS=(report diagnose html 'graph -o out.dot' 'array values' 'ask seconds')
SIZE=$(stat -c %s "$EARLIER")

# read_with READER: gives it bad.parlance.
read_with() {
  local words
  read -ra words <<<"$1"
  "$PARLANCE" "${words[0]}" bad.parlance "${words[@]:1}"
}

expect_all_refuse() {
  local reader before
  before=$(cksum bad.parlance)
  for reader in "${READERS[@]}"; do expect_refusal "$1" read_with "$reader"; done
  expect_equal "$before" "$(cksum bad.parlance)"
  expect_listing bad.parlance
}

test_truncated() {
  local size
  for size in 15 16 99 100 4096 $((SIZE / 2)) $((SIZE - 4096)) $((SIZE - 1)); do
    head -c $size "$EARLIER" >bad.parlance
    expect_all_refuse 'bad.parlance is truncated; copy it again'
  done
}

test_foreign() {
  : >bad.parlance
  expect_all_refuse "not a profile.*parlance run"
  sqlite3 bad.parlance 'CREATE TABLE launch (x)'
  expect_all_refuse "not a profile.*parlance run"
  cp "$SUBJECT" bad.parlance
  expect_all_refuse "not a profile.*parlance run"
}

test_newer() {
  cp "$EARLIER" bad.parlance
  sqlite3 bad.parlance 'PRAGMA user_version = 99'
  expect_all_refuse 'format 99, newer.*upgrade Parlance'
  cp bad.parlance newer
  expect_refusal 'it is a profile' "$PARLANCE" html "$EARLIER" -o bad.parlance
  expect_own_result "$PARLANCE" run -o bad.parlance "$SUBJECT"
  cmp newer bad.1.parlance
}

# A command that does not need the ruined table may still answer, but only rightly.
test_a_ruined_table() {
  local table reader page size
  cp "$EARLIER" bad.parlance
  for reader in report 'array values' 'ask seconds'; do
    expect_status 0 read_with "$reader"
    cp "$OUT" "$reader"
  done
  for table in launch noun array cost; do
    cp "$EARLIER" bad.parlance
    read -r page size < <(sqlite3 -separator ' ' bad.parlance \
      "SELECT rootpage - 1, page_size FROM sqlite_schema, pragma_page_size WHERE name = '$table'")
    dd if=/dev/zero of=bad.parlance bs="$size" seek="$page" count=1 conv=notrunc status=none
    for reader in "${READERS[@]}"; do
      capture read_with "$reader"
      if ((STATUS)); then
        expect_equal "1 1" "$STATUS $(wc -l <"$ERR")"
        expect_match 'damaged.*(again|repeat)' "$ERR"
      elif [[ -e $reader ]]; then
        cmp "$reader" "$OUT"
      fi
    done
  done
}

run_tests

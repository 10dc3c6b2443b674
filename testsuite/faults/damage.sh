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

# flip BYTE BIT: makes bad.parlance.
flip() {
  cp "$EARLIER" bad.parlance
  printf '%b' "\\x$(printf %x $(($(od -An -tu1 -j "$1" -N1 "$EARLIER") ^ 1 << $2)))" |
    dd of=bad.parlance bs=1 seek="$1" conv=notrunc status=none
}

test_a_flipped_bit() {
  local byte
  flip $((SIZE / 2)) 6
  expect_all_refuse 'bad.parlance is damaged .its checksum is wrong.; copy it again'
  # Bit 2 of byte 63 makes the format 0.
  for byte in {0..100} 4096 $((SIZE - 1)); do
    flip "$byte" 2
    expect_refusal 'bad.parlance is (damaged|truncated|not a profile)' read_with report
  done
}

test_a_profile_may_be_edited_with_sqlite() {
  local edit
  expect_equal ok "$(sqlite3 -readonly "$EARLIER" 'PRAGMA integrity_check')"
  for edit in 'CREATE TABLE mine (x)' VACUUM 'PRAGMA journal_mode = WAL' ".restore $EARLIER"; do
    cp "$EARLIER" 'a?b#c%41'
    sqlite3 'a?b#c%41' "$edit" >/dev/null
    expect_report "any(.rows[]; .bytes_written == $WRITTEN_BYTES)" 'a?b#c%41'
  done
}

run_tests

#!/usr/bin/env bash
# Full disks and read-only folders. Disks are mounted in a namespace of the test's own, if allowed.
if [[ -z ${HAS_OWN_MOUNTS:-} ]]; then
  for flags in -m -rm; do
    if unshare $flags true 2>/dev/null; then HAS_OWN_MOUNTS=1 exec unshare $flags bash "$0"; fi
  done
fi
source "$(dirname "$0")/subject.sh"
need unshare mount setpriv

# mount_disk: makes `disk`, with an earlier profile on it.
mount_disk() {
  mkdir disk
  [[ -n ${HAS_OWN_MOUNTS:-} ]] || skip "this user may not make a mount namespace"
  mount -t tmpfs -o size=3m tmpfs disk || skip "this user may not mount a tmpfs"
  DISK=$PWD/disk
  trap 'umount -l "$DISK"' EXIT
  cp "$EARLIER" disk/subject.parlance
}

# fill_disk [KIB_TO_LEAVE]
fill_disk() {
  cat /dev/zero >"$DISK/filler" 2>/dev/null || true
  truncate -s "-${1:-0}K" "$DISK/filler"
}

with_files_of() { (ulimit -f "$1" && exec "${@:2}") | cat; }

expect_moved_profile() {
  expect_one_line "this folder is $1, so the profile goes to .*-o"
  expect_whole "$(sed -n 's/^parlance: wrote \(.*\); see.*/\1/p' "$ERR")"
}

test_full_before_the_run() {
  mount_disk
  fill_disk
  expect_own_result env -C disk "$PARLANCE" run "$SUBJECT"
  expect_moved_profile full
  expect_own_result "$PARLANCE" run -o disk/subject.parlance "$SUBJECT"
  expect_one_line 'disk is full; the measurements are kept.*parlance merge'
  expect_listing 'filler subject.parlance' disk
  expect_unharmed disk/subject.parlance
  rm disk/filler
  follow_advice
  expect_whole disk/subject.parlance
  expect_unharmed disk/subject.1.parlance
}

test_a_full_home() {
  mount_disk
  fill_disk
  XDG_STATE_HOME=$DISK expect_own_result "$PARLANCE" run "$SUBJECT"
  expect_whole subject.parlance
}

test_filling_during_the_run() {
  mount_disk
  start_paused "$PARLANCE" run --keep-segments disk/kept -o disk/subject.parlance
  fill_disk
  finish_paused 7
  expect_own_output
  expect_one_line 'disk is full; the measurements are kept.*parlance merge'
  expect_unharmed disk/subject.parlance
  rm disk/filler
  follow_advice
  expect_match 'the disk was full, so make room' <(tr -s '\n ' ' ' <"$ERR")
  expect_match 'damaged' <(sqlite3 disk/subject.parlance 'SELECT kind FROM notes')
  expect_equal 0 "$(sqlite3 disk/subject.parlance 'SELECT count(*) FROM arrays WHERE exact')"
}

test_no_room_for_the_profile() {
  cp "$EARLIER" subject.parlance
  expect_own_result with_files_of 100 "$PARLANCE" run "$SUBJECT"
  expect_one_line 'File too large; the measurements are kept.*parlance merge'
  cp "$ERR" advice
  expect_refusal 'File too large; make room' with_files_of 100 "$PARLANCE" merge \
    "$(sed -n "s/.*kept in '\([^']*\)'.*/\1/p" advice)"
  expect_unharmed subject.parlance
  ERR=advice follow_advice
  expect_whole subject.parlance
}

test_no_room_for_a_page_or_a_graph() {
  echo page >out.html
  echo graph >out.dot
  expect_refusal "out.html': File too large.*-o" with_files_of 1 "$PARLANCE" html "$EARLIER" -o out.html
  expect_refusal "out.dot': File too large.*-o" with_files_of 1 "$PARLANCE" graph "$EARLIER" -o out.dot
  expect_equal 'page graph' "$(cat out.html out.dot | xargs)"
  expect_listing 'out.dot out.html'
  mount_disk
  fill_disk 8
  expect_refusal 'No space left.*-o' "$PARLANCE" html disk/subject.parlance
  expect_listing 'filler subject.parlance' disk
}

# Wherever the compiler alone has room enough, the build gives a program that works.
test_no_room_for_the_wrapper() {
  local room
  mount_disk
  for room in 0 16 64 160; do
    fill_disk $room
    rm -f subject.o
    TMPDIR=$DISK expect_status 0 "$PARLANCE" gcc -pipe -O1 -c "$SOURCE"
    expect_listing 'filler subject.parlance' disk
    "$PARLANCE" gcc -pthread subject.o -o subject
    expect_own_result ./subject
  done
}

test_a_read_only_folder() {
  local user=()
  # Root obeys permissions once it has no capabilities.
  ((EUID)) || user=(setpriv --bounding-set=-all --inh-caps=-all)
  cp "$EARLIER" subject.parlance
  chmod a-w .
  "${user[@]}" test ! -w . || skip "root cannot give up its capabilities here"
  expect_own_result "${user[@]}" "$PARLANCE" run "$SUBJECT"
  expect_moved_profile read-only
  expect_refusal 'Permission denied.*-o' "${user[@]}" "$PARLANCE" run -o subject.parlance "$SUBJECT"
  expect_refusal 'Permission denied.*-o' "${user[@]}" "$PARLANCE" html
  expect_json 'any(.rows[]; .name == "values")' "${user[@]}" "$PARLANCE" report --format json
  expect_unharmed subject.parlance
}

run_tests

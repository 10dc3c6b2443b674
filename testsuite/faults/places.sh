#!/usr/bin/env bash
# Segments lie out of the program's sight, other hosts' reach the merge, and leftovers go.
# shellcheck disable=SC2016 # The profiled shells expand their own variables.
source "$(dirname "$0")/subject.sh"

PLACE=$XDG_STATE_HOME/parlance

expect_same_archive() {
  echo data >input
  expect_equal "$(tar cf - . | cksum)" "$("$PARLANCE" run "$@" tar cf - . 2>"$ERR" | cksum)"
}

test_the_working_folder_is_untouched() {
  expect_same_archive
  expect_equal 700 "$(stat -c %a "$PLACE")"
  expect_listing '' "$PLACE"
}

test_also_if_it_is_the_home_and_tmpdir() {
  unset XDG_STATE_HOME
  export HOME=$PWD TMPDIR=$PWD
  expect_same_archive
  expect_same_archive --search
}

test_a_folder_among_the_arguments_is_untouched() {
  mkdir home work
  expect_status 0 env -C work -u XDG_STATE_HOME HOME="$PWD/home" "$PARLANCE" run ls -A ../home
  expect_empty "$(cat "$OUT")"
}

test_a_script_that_cleans_up() {
  mkdir out
  expect_own_result "$PARLANCE" run -o out/p sh -c \
    '"$0"; status=$?; find . "$TMPDIR" -mindepth 1 -delete; exit $status' "$SUBJECT"
  expect_whole out/p
}

test_a_host_that_lacks_the_place() {
  expect_own_result "$PARLANCE" run -o out env PARLANCE_SEGMENTS=/none PARLANCE_HOST=other "$SUBJECT"
  expect_whole out
  expect_listing out
}

test_a_straggler_leaves_nothing() {
  expect_status 0 "$PARLANCE" run -o out sh -c 'export -p >"$0"' "$SCRATCH/variables"
  expect_own_result sh -c '. "$0"; exec "$1"' "$SCRATCH/variables" "$SUBJECT"
  expect_listing out
}

flushes() {
  expect_own_result strace -f -qq -e trace=msync -e signal=none -o calls "$PARLANCE" run -o out env "$@" "$SUBJECT"
  sed -n /MS_SYNC/p calls | wc -l
}

test_only_other_hosts_flush() {
  need strace
  strace true 2>/dev/null || skip "ptrace is forbidden here"
  expect_equal 0 "$(flushes)"
  (($(flushes PARLANCE_HOST=other) >= 2)) || fail "the program and its child did not flush"
}

test_files_that_cannot_be_mapped() {
  gcc "$HERE/programs/deny.c" -o deny
  capture ./deny true
  ((STATUS != 77)) || skip "the kernel does not let a process filter its system calls"
  expect_own_result ./deny "$PARLANCE" run -o out "$SUBJECT"
  expect_whole out
}

test_old_leftovers_go() {
  local age
  for age in 1 29 31; do
    expect_status 137 "$PARLANCE" run sh -c 'echo "$PARLANCE_SEGMENTS" >"$0"; kill -KILL $PPID' $age
    find "$(cat $age)" -exec touch -hd "$age days ago" {} +
  done
  expect_status 0 "$PARLANCE" run true
  [[ -d $(cat 1) && -d $(cat 29) && ! -e $(cat 31) ]] || fail "left: $(ls -A "$PLACE")"
  rm -r "$(cat 1)" "$(cat 29)"
}

test_a_run_that_was_killed_on_another_host() {
  expect_status 137 "$PARLANCE" run sh -c 'echo "$PARLANCE_SEGMENTS" >folder; kill -KILL $PPID'
  mv "$(cat folder)"/running-* "$(cat folder)/running-other-1"
  expect_refusal 'on another host has not written.*parlance merge -o sh.parlance' "$PARLANCE" report
  follow_advice
  expect_equal 1 "$(sqlite3 sh.parlance 'SELECT processes FROM run')"
  expect_match '^sh -c ' <(sqlite3 sh.parlance 'SELECT command FROM run')
  rm -r "$(cat folder)"
}

# The host's name in a segment is followed by a date, and the sizes of two caches.
test_the_machine_is_the_one_that_ran() {
  expect_own_result "$PARLANCE" run --keep-segments kept "$SUBJECT"
  python3 - "$(uname -n)" kept/*.segment <<'END'
import struct, sys
for path in sys.argv[2:]:
    with open(path, "r+b") as file:
        file.seek(file.read(1 << 20).index(sys.argv[1].encode().ljust(72, b"\0")))
        file.write(struct.pack("72sQQQ", b"node17", 365 * 86400 * 10**9, 12345, 67890))
END
  expect_status 0 "$PARLANCE" merge kept
  expect_equal 'node17|1971|12345|67890||' "$(sqlite3 merged.parlance 'SELECT host, substr(date, 1, 4),
    cache_bytes, shared_cache_bytes, processor_quota, exit_status FROM launch')"
}

run_tests

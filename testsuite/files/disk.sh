#!/usr/bin/env bash
# The findings about reads that wait for a disk, their patch, and `parlance steer io`.
source "$(dirname "$0")/../check.sh"

head -c $((64 << 20)) /dev/urandom >"$SCRATCH/samples"
sync "$SCRATCH/samples"
need fincore

cached_pages() { fincore --noheadings --raw --output PAGES samples; }

is_mostly_cached() { (($(cached_pages) > 8192)); }

before_each() {
  ln "$SCRATCH/samples" .
  unifdef -b -x2 -UREPAIRED "$HERE/programs/cold.c" >cold.c
  dd if=samples iflag=nocache count=0 status=none
  [[ $(cached_pages) == 0 ]] || skip "the file system keeps its files in memory"
}

# expect_found PATTERN PROPERTY
expect_found() {
  gcc -O2 -DPATTERN="$1" cold.c -o plain
  touch go
  ./plain timed >expected 2>seconds
  awk '$1 < 4096 * 25e-6 { exit 1 }' seconds || skip "the disk is as fast as memory"
  "$PARLANCE" gcc -O2 -DPATTERN="$1" -DREPAIRED "$HERE/programs/cold.c" -o repaired
  "$PARLANCE" gcc -O2 -DPATTERN="$1" cold.c -o faulty
  for version in repaired faulty; do
    expect_status 0 "$PARLANCE" run ./$version
    cmp expected "$OUT"
  done
  expect_json "any(.rows[]; .property == \"$2\" and (.minor | not)) | not" \
    "$PARLANCE" diagnose repaired.parlance --format json
  expect_json ".rows[0] | .property == \"$2\" and .severity > 0.2 and (.summary | contains(\"samples\"))
    and (.advice | contains(\"willneed\"))" "$PARLANCE" diagnose faulty.parlance --format json
}

test_strided() { expect_found STRIDED strided-io; }

test_mapped() { expect_found MAPPED mapped-file-faults; }

test_random_has_a_patch() {
  expect_found RANDOM random-io
  "$PARLANCE" diagnose faulty.parlance --patch 1 | patch -s cold.c
  expect_match 'POSIX_FADV_WILLNEED' cold.c
  gcc -O2 -Wall -Werror -DPATTERN=RANDOM cold.c -o patched
  ./patched | cmp expected -
}

test_advice_to_a_running_program() {
  gcc -O2 -DPATTERN=RANDOM cold.c -o cold
  strace -f -qq -e trace=fadvise64 -e signal=none -o calls "$PARLANCE" run ./cold timed >output 2>summary &
  trap 'touch go' EXIT
  eventually test -f ready
  local run
  run=$(cut -d ' ' -f 1 calls | head -n 1)
  expect_refusal "no advice 'hurry'" "$PARLANCE" steer "$run" io samples hurry
  expect_refusal "has used no file 'cold.c'" "$PARLANCE" steer "$run" io cold.c random
  expect_output '^in effect$' "$PARLANCE" steer "$run" io samples random --wait 60
  expect_output '^in effect$' "$PARLANCE" steer "$run" io "$PWD/samples" willneed --wait 60
  eventually is_mostly_cached
  touch go
  wait $!
  expect_match "^$run +fadvise64\\([0-9]+, 0, 0, POSIX_FADV_RANDOM\\) += 0" calls
  expect_report '[.rows[] | [.kind, .what, .new]] == [["io", "samples", "random"], ["io", "samples", "willneed"]]' \
    --view changes
}

run_tests

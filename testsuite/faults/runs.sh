#!/usr/bin/env bash
# Several runs with one name for their profile, in turn and at once. None is lost or mixed.
source "$(dirname "$0")/subject.sh"
build_meddler

command_of() { sqlite3 "file:$1?immutable=1" 'SELECT command FROM run'; }

test_earlier_profiles_are_numbered() {
  cp "$EARLIER" subject.parlance
  expect_own_result "$PARLANCE" run --keep-segments kept "$SUBJECT"
  expect_one_line '^parlance: kept the earlier profile as subject.1.parlance$'
  expect_unharmed subject.1.parlance
  mv subject.1.parlance subject.9.parlance
  cp subject.parlance second
  expect_status 0 "$PARLANCE" merge -o subject.parlance kept
  cmp second subject.10.parlance
  expect_report 'any(.rows[]; .name == "values")'
  expect_listing 'kept second subject.10.parlance subject.9.parlance subject.parlance'
}

test_an_empty_file_is_not_kept() {
  touch out
  expect_status 0 "$PARLANCE" run -o out true
  expect_listing out
}

# Each ends when the last has started.
race() {
  local i file runs=()
  cp "$EARLIER" out.parlance
  for i in 1 2 3 4; do
    # shellcheck disable=SC2016 # The profiled shell expands it.
    "$PARLANCE" run -o out.parlance bash -c \
      ': >"$0"; until [[ -e 1 && -e 2 && -e 3 && -e 4 ]]; do sleep 0.01; done' $i 2>"$i.log" &
    runs+=($!)
  done
  for i in "${runs[@]}"; do wait "$i"; done
  expect_equal '1 2 3 4' "$(for file in out*; do
    cmp -s "$EARLIER" "$file" || command_of "$file" | awk '{ print $NF }'
  done | sort | xargs)"
  expect_equal 5 "$(find . -name '*parlance*' | wc -l)"
}

test_runs_at_once() { race; }

test_runs_at_once_on_a_network_file_system() { MEDDLE_NFS=1 LD_PRELOAD=$SCRATCH/meddle.so race; }

test_every_command_on_a_network_file_system() {
  export MEDDLE_NFS=1 LD_PRELOAD=$SCRATCH/meddle.so
  expect_own_result "$PARLANCE" run --keep-segments kept "$SUBJECT"
  expect_status 0 "$PARLANCE" merge -o subject.parlance kept
  expect_report "any(.rows[]; .bytes_written == $WRITTEN_BYTES)"
  expect_json '.significant == false' "$PARLANCE" diff --metric bytes --format json
  expect_status 0 "$PARLANCE" html
}

test_a_run_within_another() {
  start_paused "$PARLANCE" run
  "$PARLANCE" run -o subject.parlance true 2>other.log
  finish_paused 7
  expect_own_output
  expect_whole subject.parlance
  expect_equal true "$(command_of subject.1.parlance)"
  expect_no_match 'earlier' other.log
}

test_a_partial_profile_gives_way_to_the_whole() {
  cp "$EARLIER" subject.parlance
  start_paused env PMI_RANK=0 PMI_SIZE=2 "$PARLANCE" run
  PMI_RANK=1 PMI_SIZE=2 "$PARLANCE" run "$SUBJECT" &>other.log || expect_equal 7 $?
  expect_match 'other ranks were still running' other.log
  finish_paused 7
  expect_equal $((2 * WRITTEN_BYTES)) "$(written_bytes subject.parlance)"
  expect_unharmed subject.1.parlance
  expect_listing 'other.log subject.1.parlance subject.parlance'
}

run_tests

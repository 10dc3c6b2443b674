#!/usr/bin/env bash
# usage: jobs.sh openmpi|mpich
# Counts and bytes of small jobs, and the ways to launch them.
source "$(dirname "$0")/common.sh"

PING=$PWD/ping
"$PARLANCE" "$MPICC" -O1 -no-pie -fno-pie "$HERE/programs/ping.c" -o "$PING"

expect_ball() {
  expect_report '.rows[] | select(.name == "ball") | .sent_bytes == 100 and .received_bytes == 100' "$1"
}

test_each_call_counts_its_buffers() {
  profile_job calls 3 -w -O1 -fopenmp -Wl,-z,now
  expect_equal "2 2" "$(cat "$OUT")"
  expect_bytes calls.parlance <<'END'
across 40 40 0
announced 40 80 0
backwards 40 40 0
column 120 120 0
dealt 120 0 0
gathered 0 24 0
got 0 72 0
hand 0 120 0
in_place 120 120 0
lasting 180 180 0
later 40 80 0
loaded 0 0 360
many 0 144 0
matched 24 24 0
mine 24 0 0
put 48 0 0
ring 120 0 0
roomy 0 120 0
saved 0 0 120
swapped 360 360 0
END
  expect_report '[.rows[].rank] | sort == [0, 0, 1, 1, 2, 2]' calls.parlance --view threads
  expect_status 0 "$PARLANCE" report calls.parlance --view messages --format csv
  expect_match '^backwards,reversed,received,0,2,40,1,' "$OUT"
  expect_match '^put,shop window,sent,2,0,16,1,' "$OUT"
  expect_match '^roomy,MPI_COMM_WORLD,received,1,2,40,1,' "$OUT"
  expect_json '.value == 120' "$PARLANCE" ask calls.parlance 'received_bytes while post' --format json
}

test_collectives_count_each_ranks_part() {
  profile_job collectives 3 -O1
  expect_report '[.rows[] | select(.name | test("_(in|out)$")) | {(.name): [.sent_bytes, .received_bytes]}]
    | add == {gather_out: [24, 0], gather_in: [0, 24], all_out: [12, 0], all_in: [0, 36],
      reduce_out: [60, 0], reduce_in: [0, 20], scatter_out: [72, 0], scatter_in: [0, 24],
      near_out: [24, 0], near_in: [0, 24]}' collectives.parlance
}

test_repeated_receives_count_what_came() {
  profile_job again 2 -O1
  expect_status 0 "$PARLANCE" report again.parlance --view messages --format csv
  expect_match '^rally,before,received,0,1,40,4,' "$OUT"
  expect_match '^renamed,after,received,0,1,20,1,' "$OUT"
  expect_no_match '^refused' "$OUT"
}

test_each_rank_has_its_own_run() {
  expect_status 0 "${MPIRUN[@]}" 2 "$PARLANCE" run "$PING"
  expect_equal 1 "$(grep -c 'wrote ping.parlance' "$ERR")"
  expect_listing ping.parlance
  expect_ball ping.parlance
}

test_segments_are_merged_by_hand() {
  expect_status 0 "$PARLANCE" run --keep-segments here "${MPIRUN[@]}" 2 "$PING"
  cp -r here there
  rm "$(find here -name '*-*.segment' | sort | tail -1)"
  expect_status 0 "$PARLANCE" merge here there -o joined.parlance
  expect_ball joined.parlance
}

test_a_lost_rank_leaves_its_segments() {
  capture "${MPIRUN[@]}" 2 "$PARLANCE" run "$PING" die
  [[ $STATUS != 0 ]] || fail "the job succeeded"
  expect_match "a rank was lost.*parlance merge -o ping.parlance" "$ERR"
  [[ -e ping.parlance ]] || expect_status 0 "$PARLANCE" merge -o ping.parlance "$XDG_STATE_HOME/parlance"
  expect_ball ping.parlance
}

test_a_plugin_with_another_tool_is_measured() {
  gcc "$HERE/programs/host.c" -o host
  "$MPICC" -shared -fPIC "$HERE/programs/tool.c" -o libtool.so
  "$PARLANCE" "$MPICC" -shared -fPIC "$HERE/programs/ping.c" -o plugin.so
  expect_status 0 "$PARLANCE" run "${MPIRUN[@]}" 2 ./host ./plugin.so
  expect_ball host.parlance
  expect_status 0 "$PARLANCE" run "${MPIRUN[@]}" 2 sh -c "LD_PRELOAD=\$LD_PRELOAD:./libtool.so $PING"
  expect_equal "tool saw 25" "$(cat "$OUT")"
  expect_ball "mpirun.$MPI.parlance"
}

run_tests

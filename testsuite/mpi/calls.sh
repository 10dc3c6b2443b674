#!/usr/bin/env bash
# usage: calls.sh openmpi|mpich
# The rarer calls, and the rarer ways to reach them.
source "$(dirname "$0")/common.sh"

test_nothing_counts_for_a_null_process() {
  profile_job edges 2 -O1
  expect_bytes edges.parlance <<'END'
asked 8 8 0
equal_in 0 16 0
equal_out 16 0 0
gather_in 0 16 0
gather_out 16 0 0
graph_in 0 12 0
graph_out 12 0 0
lasting_in 0 48 0
lasting_out 48 0 0
typed_in 0 8 0
typed_out 8 0 0
varied_in 0 8 0
varied_out 8 0 0
END
}

test_a_message_is_divided_among_its_arrays() {
  profile_job joined 2 -O1
  expect_bytes joined.parlance <<'END'
east 0 40 0
ids 28 28 0
north 48 0 0
south 80 0 0
west 0 24 0
x 80 120 0
y 40 64 0
END
}

test_the_calls_of_mpi_4_count() {
  profile_job large 2 -O1
  expect_bytes large.parlance <<'END'
dealt 12 0 0
hand 0 12 0
in 0 80 0
out 80 0 0
parts 96 96 0
put 32 0 0
replaced 32 32 0
saved 0 0 48
swap_in 0 24 0
swap_out 24 0 0
END
}

test_a_tool_inside_the_program_hides_nothing() {
  profile_job ping 2 "$HERE/programs/tool.c"
  expect_equal "tool saw 25" "$(cat "$OUT")"
  expect_bytes ping.parlance <<<"ball 100 100 0"
}

test_calls_through_dlsym_count() {
  profile_job by_name 2
  expect_bytes by_name.parlance <<<"news 60 60 0"
}

test_memory_from_mpi_has_names() {
  profile_job memory 2 -O1
  expect_equal 2001 "$(cat "$OUT")"
  expect_report '[.rows[] | {(.name): [.size_bytes, .bytes_read, .bytes_written]}] | add
    | [.tiny, .left, .right, .exposed, .mine, .theirs, .table[1:]] == [[80, 0, 80], [8000, 0, 16000],
      [800000, 0, 1600000], [16000, 0, 32000], [240000, 0, 240000], [240000, 16000, 0], [8, 4]]' \
    memory.parlance
}

test_a_static_library_gives_null() {
  local libraries
  libraries=$(pkg-config --libs mpich)
  # shellcheck disable=SC2046,SC2086
  "$PARLANCE" gcc -s $(pkg-config --cflags mpich) "$HERE/programs/ping.c" ${libraries/-lmpich/-l:libmpich.a} -lm -o ping
  expect_status 0 "$PARLANCE" run "${MPIRUN[@]}" 2 ./ping
  expect_report '.rows | length > 0 and all(.sent_bytes == null and .received_bytes == null and .wait_seconds == null)' \
    ping.parlance
  expect_json '.value == null' "$PARLANCE" ask ping.parlance sent_bytes --format json
  expect_report '[.rows[].rank] | sort == [0, 1]' ping.parlance --view threads
}

test_a_jobs_other_work_stays() {
  gcc -g "$HERE/programs/busy.c" -o busy
  "$MPICC" -g "$HERE/programs/ping.c" -o ping
  expect_status 0 "$PARLANCE" run -o run.parlance sh -c "./busy; ${MPIRUN[*]} 2 sh -c './ping; true'; true"
  expect_report '[.rows[].program | sub(".*/"; "")] | sort == ["busy", "ping", "ping"]' \
    run.parlance --view threads
}

# Open MPI 4 has neither those calls nor a static library.
[[ $MPI == mpich ]] || unset -f test_the_calls_of_mpi_4_count test_a_static_library_gives_null
run_tests

#!/usr/bin/env bash
# report --view groups, on 1,024 made-up ranks with sampling noise.
source "$(dirname "$0")/../check.sh"
source "$ROOT/testsuite/viewer/fixture.sh"

# Each time is of about 500 samples, and off by a bell curve of its standard error, 4.5 %. Rank 0
# only waits, 512 stalls, and 768 and up count a third more iterations.
RANKS="DELETE FROM cost; DELETE FROM thread; DELETE FROM process;
  INSERT INTO process (id, pid, parent_pid, rank, program, ended)
  SELECT value + 1, value + 100, 1, value, '/solver', 1 FROM generate_series(0, 1023);
  INSERT INTO thread (id, process, number, tid, seconds, preempted_seconds)
  SELECT id, id, 0, pid, 6, 0 FROM process;
  WITH spent AS (
    SELECT id, rank, column1 AS array, column2 AS verb, 2 + 0.09 * (
      SELECT total((id * id * (value * 7919 + column1) + id * value * 104729) % 1009) / 1009 - 6
      FROM generate_series(1, 12)) AS seconds
    FROM process, (VALUES (4, 2), (5, 1), (6, 3)))
  INSERT INTO cost (thread, sas, scope, array, verb, seconds, bytes, count, estimated, line_bytes)
  SELECT id, 3, 3, array, verb, seconds, 0, 250 * seconds, 0, 0 FROM spent
  UNION ALL SELECT id, 3, 3, NULL, 6, 0, 0, 3e6 + 1000 * (id % 7), 0, 0 FROM process"
PLANTED="DELETE FROM cost WHERE thread = 1 AND verb <> 3;
  UPDATE cost SET seconds = 6 WHERE thread = 1;
  UPDATE cost SET seconds = iif(verb = 2, 3.9, 0.1) WHERE thread = 513 AND verb IN (2, 3);
  UPDATE cost SET count = count + 1e6 WHERE thread > 768 AND verb = 6"

test_noise_splits_nothing() {
  make_profile p "$RANKS"
  expect_equal 1 "$(sqlite3 p 'SELECT max(seconds) - min(seconds) > 0.5 FROM cost WHERE verb = 2')"
  expect_report '[.rows[] | .members] == ["0-1023"]' p --view groups
}

test_planted_groups_and_outliers() {
  make_profile p "$RANKS; $PLANTED"
  expect_report '[.rows[] | [.members, .size, .outlier]] == [["1-511,513-767", 766, false],
      ["768-1023", 256, false], ["0", 1, true], ["512", 1, true]]
    and (.rows[1].apart | test("^iterations in parallel for at flux.c:2: 4")) and .rows[2].wait_share == 1
    and (.rows[3].apart | test("time on mesh.field: 3.9"))' p --view groups
  expect_output '^--view groups' "$PARLANCE" report p --view threads
}

test_threads_of_one_process() {
  make_profile p
  expect_report '[.rows[] | [.unit, .members, .outlier]] == [["thread", "0", false], ["thread", "1", false]]' \
    p --view groups
  expect_status 0 "$PARLANCE" run -o empty true
  expect_report '.rows | length == 1' empty --view groups
}

run_tests

#!/usr/bin/env bash
# What needs no MPI: programs that only look like MPI's, ranks started by hand, and `merge`.
source "$(dirname "$0")/../check.sh"

test_a_probe_finds_no_mpi() {
  gcc "$HERE/programs/host.c" -o host
  expect_status 0 "$PARLANCE" run ./host
  expect_equal "0 0" "$(cat "$OUT")"
}

test_stubs_are_called() {
  echo 'int MPI_Init(char *text) { return *text; }' | gcc -shared -fPIC -Wl,-soname,libmpi.so.40 -xc - -o libmpi.so.40
  echo 'int MPI_Init(char *); int main(void) { return MPI_Init("*"); }' >serial.c
  gcc serial.c ./libmpi.so.40 -Wl,-rpath,"$PWD" -o serial
  expect_status 42 "$PARLANCE" run ./serial
}

as_task() { SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=$1 "${@:2}"; }

test_the_last_task_merges() {
  expect_status 0 as_task 1 "$PARLANCE" run true
  expect_match "other ranks are not in the profile.*parlance merge" "$ERR"
  expect_equal 1 "$(sqlite3 true.parlance 'SELECT processes FROM run')"
  expect_status 0 as_task 0 "$PARLANCE" run true
  expect_equal 2 "$(sqlite3 true.parlance 'SELECT processes FROM run')"
  expect_listing true.parlance
}

test_a_batch_script_is_no_rank() {
  expect_status 0 env SLURM_PROCID=0 SLURM_NTASKS=4 "$PARLANCE" run true
  expect_listing true.parlance
}

test_bad_folders_are_refused() {
  mkdir empty
  expect_refusal "needs a folder" "$PARLANCE" merge
  expect_refusal "cannot read 'absent'" "$PARLANCE" merge absent
  expect_refusal "holds no segment" "$PARLANCE" merge empty
  expect_status 0 "$PARLANCE" run --keep-segments kept true
  expect_refusal "another run" "$PARLANCE" run --keep-segments kept true
}

run_tests

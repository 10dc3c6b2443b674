#!/usr/bin/env bash
# `parlance run` has a job's variables, but the other tasks come late, elsewhere or never.
source "$(dirname "$0")/subject.sh"

export SLURM_JOB_ID=4711 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=0

expect_tasks() { expect_equal $(($1 * WRITTEN_BYTES)) "$(written_bytes subject.parlance)"; }

# task RANK: one that succeeds, since a failure is merged at once.
# shellcheck disable=SC2016 # The profiled shell expands it.
task() { SLURM_PROCID=$1 expect_status 0 "$PARLANCE" run -o subject.parlance sh -c '"$0" || true' "$SUBJECT"; }

test_runs_at_the_terminal_of_a_step() {
  export SLURM_PTY_PORT=40000 SLURM_STEP_NUM_NODES=2 PMI_RANK=0 PMI_SIZE=3
  task 0
  task 0
  expect_no_match 'rank|merge' "$ERR"
  expect_tasks 1
  expect_whole subject.1.parlance
  expect_listing 'subject.1.parlance subject.parlance'
  expect_listing '' "$XDG_STATE_HOME/parlance"
}

test_late_tasks_join_the_profile() {
  export SLURM_STEP_NUM_NODES=1
  local rank
  for rank in 0 1 2; do
    task $rank
    expect_tasks $((rank + 1))
    expect_listing subject.parlance
  done
  expect_listing '' "$XDG_STATE_HOME/parlance"
}

test_hosts_that_share_only_the_working_folder() {
  export SLURM_STEP_NUM_NODES=2
  mkdir "$SCRATCH/second"
  task 0 &
  task 1 &
  XDG_STATE_HOME=$SCRATCH/second task 2
  wait
  expect_tasks 3
  expect_listing subject.parlance
  expect_listing '' "$XDG_STATE_HOME/parlance"
  expect_listing '' "$SCRATCH/second/parlance"
}

run_tests

#!/usr/bin/env bash
# PARLANCE_LOG tells the life of the runtime, in each process of a run.
source "$(dirname "$0")/../check.sh"

expect_logged() {
  local line
  for line; do expect_match "^[0-9]+\.[0-9]{6} [0-9]+ [0-9]+ $line\$" log; done
  expect_no_match 'assertion failed' log
}

test_a_check_logs_that_it_skips_entries() {
  "$PARLANCE" gcc -O2 "$HERE/programs/hot_probe.c" -o prog
  PARLANCE_LOG=log PARLANCE_BUDGET=0.0001 expect_status 0 "$PARLANCE" run -o p.parlance ./prog
  expect_logged 'process starts' 'thread 0 starts' 'module 0 loaded at [0-9a-f]+: /.*/prog' \
    'unit [0-9a-f]{16} of module 0 has [0-9]+ slots from 1' 'segment published: .*\.segment' \
    'check [0-9]+ skips entries' 'process ends, with [0-9]+ bytes of segment'
}

test_it_reaches_a_child_with_no_environment_and_its_threads() {
  echo 'int main(void) { _Pragma("omp parallel num_threads(2)") { _Pragma("omp barrier") } }' >team.c
  gcc -fopenmp team.c -o team
  PARLANCE_LOG=$PWD/log expect_status 0 "$PARLANCE" run -o p.parlance sh -c 'env -i ./team; true'
  expect_logged 'OpenMP runtime in module [0-9]+' 'bound GOMP_parallel in the program' \
    'thread 1 starts'
}

# The shell's subshell earns its segment at a sample.
test_a_sample_logs_from_its_handler() {
  # shellcheck disable=SC2016 # The inner shell expands it.
  PARLANCE_LOG=log expect_status 0 "$PARLANCE" run -o p.parlance \
    bash -c '(for ((i = 0; i < 200000; i++)); do :; done); true'
  expect_logged 'process is forked' 'segment published: .*-[0-9a-f]{16}\.segment'
}

test_there_is_none_unless_asked_for() {
  PARLANCE_LOG='' expect_status 0 "$PARLANCE" run -o p.parlance true
  expect_equal p.parlance "$(echo *)"
}

run_tests

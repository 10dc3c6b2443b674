#!/usr/bin/env bash
# Every OpenMP call that can block is measured as a wait, or else the waits are null.
source "$(dirname "$0")/../check.sh"

PROGRAMS=$HERE/programs
export OMP_WAIT_POLICY=passive

# expect_worker FILTER COMMAND...: the filter is true of thread 1's row.
expect_worker() {
  expect_status 0 "$PARLANCE" run -o p.parlance "${@:2}"
  expect_report ".rows[] | select(.thread == 1) | $1" p.parlance --view threads
}

WAITED='.wait_seconds > 0.1 and .seconds - .wait_seconds > 0.1'

test_each_kind_of_wait() {
  for compiler in gcc clang-19; do
    $compiler -O1 -g -fopenmp "$PROGRAMS/waits.c" -o waits
    for kind in doacross deep-doacross skipped-ordered; do
      expect_worker "$WAITED" ./waits $kind
    done
    # libomp may leave a sleeping thread asleep while a task is ready.
    for kind in undeferred-task taskwait-depend; do
      KMP_BLOCKTIME=infinite expect_worker "$WAITED" ./waits $kind
    done
  done
}

test_fortran_locks() {
  gfortran -g -fopenmp "$PROGRAMS/locks.f90" -o locks
  expect_status 0 "$PARLANCE" run -o p.parlance ./locks
  expect_json 'any(.rows[]; .name == "waits for lock" and .value > 0.25)' \
    "$PARLANCE" ask p.parlance 'wait_seconds by verb' --format json
}

test_region_in_two_calls() {
  gcc -g -fopenmp "$PROGRAMS/split_region.c" -o regions
  expect_worker '.wait_seconds > 0.1' ./regions
}

test_static_runtime() {
  gcc -O2 -fopenmp -c "$PROGRAMS/waits.c"
  gcc waits.o "$(gcc -print-file-name=libgomp.a)" -o waits
  expect_worker "$WAITED" ./waits barrier
  expect_worker "$WAITED" ./waits undeferred-task
  strip waits
  expect_worker '.wait_seconds == null' ./waits barrier
}

test_runtime_that_reports_to_no_tool() {
  clang-19 -fopenmp "$PROGRAMS/waits.c" -o waits
  OMP_TOOL=disabled expect_worker '.wait_seconds == null' ./waits barrier
}

test_region_through_a_pointer() {
  gcc -w -x c - -o indirect <<'END'
#include <dlfcn.h>
void body(void) {}
int main(void) { ((void (*)())dlsym(dlopen("libgomp.so.1", RTLD_NOW), "GOMP_parallel"))(body, 0L, 2, 0); }
END
  expect_worker '.wait_seconds == null' ./indirect
}

test_old_libomp_idles_after_a_region() {
  clang-19 -w -shared -fPIC "$PROGRAMS/old_runtime.c" -o libomp.so
  gcc -w -x c - -L. -lomp -Wl,-rpath,"$PWD" -o old <<'END'
void body(void) { omp_test_lock(0), syscall(35, (long[]){0, 150000000}, 0); }
int main(void) { __kmpc_fork_call(body), usleep(300000); }
END
  expect_worker '.seconds - .wait_seconds > 0.1' ./old
  expect_json '(.rows | map({(.name): .value}) | add)
    | .idles > 0.25 and .["waits at barrier"] > 0.015' \
    "$PARLANCE" ask p.parlance 'wait_seconds by verb' --format json
}

run_tests

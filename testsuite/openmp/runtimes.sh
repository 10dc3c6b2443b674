#!/usr/bin/env bash
# OpenMP calls reach the runtime and the version that they reach without Parlance.
source "$(dirname "$0")/../check.sh"

PROGRAMS=$HERE/programs

# expect_same WANTED COMMAND...
expect_same() {
  expect_status 0 "${@:2}"
  expect_equal "$1" "$(cat "$OUT")"
  expect_status 0 "$PARLANCE" run -o p.parlance "${@:2}"
  expect_equal "$1" "$(cat "$OUT")"
}

# Constructs are counted only where the calls have come through Parlance.
expect_regions() {
  expect_report "[.rows[] | select(.kind | startswith(\"parallel\")) | .count] | add == $1" \
    p.parlance --view constructs
}

test_several_runtimes() {
  LC_ALL=C sed 's/libgomp\.so\.1/libgomp-a.so/g' "$(gcc -print-file-name=libgomp.so.1)" >libgomp-a.so
  gcc "$PROGRAMS/host.c" -o host
  gcc -O2 -g -fopenmp -fPIC -c "$PROGRAMS/plugin.c"
  gcc -shared -fopenmp plugin.o -o gnu.so
  gcc -shared plugin.o libgomp-a.so -Wl,-rpath,"$PWD" -o private.so
  clang-19 -shared -fopenmp plugin.o -o llvm.so
  for plugins in 'n./gnu.so n./llvm.so' 'l./llvm.so l./gnu.so' 'l./gnu.so l./private.so' \
    'l./gnu.so g./private.so' 'g./llvm.so d./gnu.so' 'g./gnu.so d./llvm.so'; do
    # shellcheck disable=SC2086
    expect_same '1000;1000;' ./host $plugins
    expect_regions 4
  done
}

# A reference that names no version gets the oldest, whose nest locks have another layout.
test_old_locks() {
  gcc "$PROGRAMS/host.c" -o host -fopenmp -Wl,--no-as-needed -lgomp
  gcc -O2 -fopenmp -fPIC -c "$PROGRAMS/plugin.c"
  gcc -shared plugin.o -o unversioned.so
  expect_same '1000;' ./host l./unversioned.so
  expect_same '1000;' ./host n./unversioned.so
}

test_program_without_openmp_finds_none() {
  gcc -x c - -o probe <<'END'
#include <dlfcn.h>
#include <stdio.h>
void omp_set_lock(void *) __attribute__((weak));
int main(void) {
  printf("%d %d %d", !!omp_set_lock, !!dlsym(0, "GOMP_parallel"), !!dlsym(0, "ompt_start_tool"));
}
END
  expect_same '0 0 0' ./probe
}

test_stubs_are_called() {
  echo 'void omp_set_lock(int *lock) { *lock = 7; }' | gcc -x c - -shared -o libstubs.so
  echo 'int main(void) { int lock; omp_set_lock(&lock); printf("%d", lock); }' |
    gcc -w -x c - -L. -lstubs -Wl,-rpath,"$PWD" -o stubbed
  expect_same 7 ./stubbed
}

test_tool_in_a_plugin_is_started() {
  gcc "$PROGRAMS/host.c" -o host
  echo 'int puts(const char *); void *ompt_start_tool(void) { puts("tool"); return 0; }' >tool.c
  clang-19 -g -fopenmp -fPIC -shared "$PROGRAMS/plugin.c" tool.c -o llvm.so
  expect_same $'tool\n1000;' ./host n./llvm.so
  expect_regions 2
}

test_runtime_is_unloaded_and_loaded_again() {
  gcc -O2 -g -fopenmp -fPIC -c "$PROGRAMS/plugin.c"
  gcc -shared -fopenmp plugin.o -o gnu.so
  clang-19 -shared -fopenmp plugin.o -o llvm.so
  gcc "$PROGRAMS/host.c" -o host
  # libgomp's workers would outlive its code.
  OMP_THREAD_LIMIT=1 expect_same '750;750;750;750;' ./host u./gnu.so u./llvm.so u./gnu.so u./llvm.so
  expect_regions 8
}

# libomp asserts that a word which it lends its tool is zero.
test_dependences_are_awaited_in_several_regions() {
  clang-19 -fopenmp -x c - -o depend <<'END'
int token, puts(const char *);
int main(void) {
  for (int i = 0; i < 3; i++)
#pragma omp parallel num_threads(2)
  {
#pragma omp task if (0) depend(out : token)
    ;
  }
  puts("done");
}
END
  expect_same "done" ./depend
}

test_tasks_are_copied_and_run_as_alone() {
  ulimit -s 4096
  g++ -O0 -fopenmp "$PROGRAMS/tasks.cpp" -o tasks
  expect_same '1920000 5 6 0' ./tasks
}

run_tests

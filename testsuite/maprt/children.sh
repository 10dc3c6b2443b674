#!/usr/bin/env bash
# A child runs as it does alone, whatever its C library and environment, and is profiled if it can be.
source "$(dirname "$0")/../check.sh"

PRIVATE=$(dirname "$PARLANCE")/../lib/parlance
WORKER=$SCRATCH/worker
cat >worker.c <<'END'
#include <stdio.h>
int filled[1000];
int main(int count, char **words, char **variables) {
  for (int i = 0; i < 1000; i++) filled[i] = i;
  while (count > 1 && *variables) puts(*variables++);
}
END
"$PARLANCE" gcc worker.c -o "$WORKER"

# expect_quiet_run COMMAND...: whose stderr is kept apart from Parlance's.
expect_quiet_run() {
  # shellcheck disable=SC2016 # It is the child's.
  expect_status 0 "$PARLANCE" run -o p.parlance sh -c '"$@" 2>complaints' sh "$@"
  expect_empty "$(cat complaints)"
}

expect_worker_was_profiled() {
  expect_json 'any(.rows[]; .name == "filled" and .bytes_written == 4000)' \
    "$PARLANCE" report p.parlance --format json
}

test_musl() {
  echo 'int execv(const char *, char **); int main(int n, char **words) { return execv(words[1], words + 1); }' >start.c
  musl-gcc start.c -o start
  expect_quiet_run ./start "$WORKER"
  expect_worker_was_profiled
  expect_status 0 "$PARLANCE" run -o p.parlance ./start "$WORKER"
  expect_worker_was_profiled
}

test_32_bits() {
  expect_quiet_run /usr/lib32/libc.so.6
  expect_match 'C Library' "$OUT"
}

test_needs_no_recent_glibc() {
  expect_empty "$(objdump -p "$PRIVATE/libmaprt.so" | sed -n '/^Version References/,$p' |
    grep -oE 'GLIBC_2\.[0-9]+' | awk -F. '$2 > 17')"
}

# A program's own loader would find nothing in the system's folders, or the wrong thing.
test_needs_no_search_for_libraries() {
  mkdir lib
  ln -s "$(gcc -print-file-name=libc.so.6)" lib
  # shellcheck disable=SC2016 # It is the child's.
  expect_quiet_run sh -c 'LD_LIBRARY_PATH=lib LD_DEBUG=libs LD_DEBUG_OUTPUT=searches exec "$0"' "$WORKER"
  expect_no_match 'system search path|search cache' <(cat searches.*)
}

test_an_environment_of_its_own() {
  cat >spawn.c <<'END'
#include <spawn.h>
#include <sys/wait.h>
int main(int count, char **words) {
  pid_t child;
  return posix_spawnp(&child, words[1], 0, 0, words + 1, (char *[]){"A=1", 0}) || wait(0) < 0;
}
END
  gcc spawn.c -o spawn
  expect_quiet_run env -i A=1 "$WORKER" print
  expect_equal A=1 "$(cat "$OUT")"
  expect_worker_was_profiled
  PATH=$PATH:$SCRATCH expect_quiet_run ./spawn worker print
  expect_equal A=1 "$(cat "$OUT")"
  expect_worker_was_profiled
  printf '#!/bin/sh\n%s print\n' "$WORKER" >script
  chmod +x script
  expect_quiet_run env -i LD_PRELOAD=libm.so.6 ./script
  expect_equal "$(env -i LD_PRELOAD=libm.so.6 ./script)" "$(cat "$OUT")"
  expect_worker_was_profiled
  printf '#include <stdlib.h>\nint main(int n, char **words) { clearenv(); return system(words[1]); }' >clear.c
  gcc clear.c -o clear
  expect_quiet_run ./clear "$WORKER print"
  expect_equal "$(./clear "$WORKER print")" "$(cat "$OUT")"
  expect_worker_was_profiled
  gcc -static "$SCRATCH/work/worker.c" -o static
  expect_quiet_run env -i A=1 ./static print
  expect_equal A=1 "$(cat "$OUT")"
}

test_sanitizer_options_of_its_own() {
  gcc -fsanitize=address "$SCRATCH/work/worker.c" -o sanitized
  expect_quiet_run env ASAN_OPTIONS=detect_leaks=0 ./sanitized
}

test_auditing_libraries() {
  echo 'unsigned la_version(unsigned version) { return version; }' >auditor.c
  gcc -fPIC -shared auditor.c -o auditor.so
  expect_quiet_run env LD_AUDIT=./auditor.so GLIBC_TUNABLES=glibc.malloc.arena_max=1 sh -c "$WORKER print"
  expect_match '^GLIBC_TUNABLES=.*glibc.malloc.arena_max=1$' "$OUT"
  expect_worker_was_profiled
  rm p.parlance
  # shellcheck disable=SC2016 # It is the child's.
  expect_status 0 sh -c 'LD_AUDIT=./auditor.so exec "$@"' sh "$PARLANCE" run -o p.parlance "$WORKER"
  expect_worker_was_profiled
}

test_valgrind_has_nothing_to_say() {
  echo 'int main(void) { static volatile int n; while (++n < 3000000); }' >busy.c
  gcc busy.c -o busy
  expect_quiet_run valgrind -q --tool=none ./busy
}

test_a_large_environment_from_a_small_stack() {
  cat >large.c <<'END'
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
static char *variables[8001];
static void *spawn(void *words) {
  pid_t child;
  for (int i = 0; i < 8000; i++) variables[i] = "A=1";
  posix_spawn(&child, *(char **)words, 0, 0, words, variables);
  wait(0);
  return 0;
}
int main(int count, char **words) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 16384);
  return pthread_create(&thread, &small, spawn, words + 1) || pthread_join(thread, 0);
}
END
  gcc large.c -o large
  expect_quiet_run ./large "$WORKER"
  expect_worker_was_profiled
}

test_sandboxes() {
  local kind
  "$PARLANCE" gcc "$HERE/programs/sandboxed.c" -o sandboxed
  for kind in strict narrow; do
    expect_quiet_run ./sandboxed $kind
    expect_equal "done" "$(cat "$OUT")"
    expect_match 'sandbox that forbids profiling' "$ERR"
    expect_json 'any(.rows[]; .name == "filled" and .bytes_written == 4000 and .exact == false
      and .inexact_because == "its process entered a sandbox")' \
      "$PARLANCE" report p.parlance --format json
  done
  expect_quiet_run ./sandboxed wide
  expect_json 'any(.rows[]; .name == "filled" and .bytes_written == 8000 and .exact)' \
    "$PARLANCE" report p.parlance --format json
}

test_the_runtime_is_out_of_reach() {
  mkdir -p copy/bin copy/lib/parlance
  cp "$PARLANCE" copy/bin
  cp -a "$PRIVATE"/{libmaprt.so,x86_64,haswell,xeon_phi} copy/lib/parlance
  PARLANCE=$PWD/copy/bin/parlance expect_quiet_run sh -c 'rm -r copy/lib && /bin/true'
}

run_tests

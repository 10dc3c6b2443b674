# shellcheck shell=bash
# Prints C programs that are large in one way. Each takes the size, and its program prints "done".

sized_head() {
  cat <<'END'
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
enum { LENGTH = 256 };
static int rounds = 1;
__attribute__((noinline)) static void sweep(double *values) {
  for (int round = 0; round < rounds; round++)
    for (int i = 1; i < LENGTH; i++) values[i] += values[i - 1] / 2;
}
END
}

# sized_main STATEMENTS: the program's argument says how often each array is swept.
sized_main() {
  printf 'int main(int argc, char **argv) {\n  if (argc > 1) rounds = atoi(argv[1]);\n'
  printf '  %s\n  puts("done");\n}\n' "$1"
}

# All are alive at once.
sized_threads() {
  sized_head
  cat <<END
static pthread_barrier_t all;
static pthread_t threads[$1];
static void *work(void *values) {
  sweep(values);
  pthread_barrier_wait(&all);
  return values;
}
END
  sized_main "pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 16);
  pthread_barrier_init(&all, NULL, $1);
  for (int i = 0; i < $1; i++) {
    double *values = calloc(LENGTH, sizeof *values);
    if (pthread_create(&threads[i], &small, work, values)) exit(77);
  }
  for (int i = 0; i < $1; i++) pthread_join(threads[i], NULL);"
}

sized_arrays() {
  local i
  sized_head
  for ((i = 0; i < $1; i++)); do
    echo "double *a$i; void use$i(void) { a$i = calloc(LENGTH, sizeof(double)); sweep(a$i); }"
  done
  sized_main "static void (*const uses[])(void) = {$(seq -f 'use%.0f,' 0 $(($1 - 1)))};
  for (int i = 0; i < $1; i++) uses[i]();"
}

# Each has a loop, and all are in one file.
sized_functions() {
  local i
  sized_head
  for ((i = 0; i < $1; i++)); do
    echo "void f$i(double *v) { for (int i = 0; i < LENGTH * rounds; i++) v[i % LENGTH] += $i; }"
  done
  sized_main "static void (*const all[])(double *) = {$(seq -f 'f%.0f,' 0 $(($1 - 1)))};
  double *values = calloc(LENGTH, sizeof *values);
  for (int i = 0; i < $1; i++) all[i](values);"
}

# A chain of calls through distinct functions, which no recursion folds.
sized_depth() {
  local i
  sized_head
  echo "void f0(double *v) { sweep(v); }"
  for ((i = 1; i < $1; i++)); do echo "void f$i(double *v) { f$((i - 1))(v); sweep(v); }"; done
  sized_main "double *values = calloc(LENGTH, sizeof *values); f$(($1 - 1))(values);"
}

# Loops in one another.
sized_nest() {
  local i nest=
  sized_head
  for ((i = 0; i < $1; i++)); do nest+="for (int i$i = 0; i$i < argc; i$i++)"$'\n'; done
  sized_main "double *values = calloc(LENGTH, sizeof *values); $nest values[i0] += 1; sweep(values);"
}

# Calls that branch in two, so many times over.
sized_paths() {
  local i
  sized_head
  echo "void f0(double *v) { v[0] += 1; }"
  for ((i = 1; i <= $1; i++)); do
    printf 'void f%d(double *v) {\n  f%d(v);\n  f%d(v);\n}\n' "$i" $((i - 1)) $((i - 1))
  done
  sized_main "double *values = calloc(LENGTH, sizeof *values); f$1(values);"
}

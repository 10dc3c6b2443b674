#!/bin/bash
# Code without probes that calls the program, and that the program never calls by name, still costs
# the arrays that it can reach their exactness.
source "$(dirname "$0")/../check.sh"

before_each() {
  cat >main.c <<'END'
#include <dlfcn.h>
static int buffer[8];
static void (*hook)(void);
int *get_buffer(void) { return buffer; }
void enrol(void (*function)(void)) { hook = function; }
int main(int argc, char **argv) {
  int local[2];
  buffer[0] = local[argc % 2] = 1;
  if (argc > 1) dlopen(argv[1], RTLD_NOW);
  if (hook) hook();
}
END
  cat >plugin.c <<'END'
int *get_buffer(void);
void enrol(void (*function)(void));
static void add(void) { get_buffer()[0]++; }
__attribute__((constructor)) static void start(void) { enrol(add); }
END
}

# check READ ARGUMENT...: the bytes read from `buffer`, which is exact only if they are known.
check() {
  expect_status 0 "$PARLANCE" run -o main.parlance ./main "${@:2}"
  expect_status 0 "$PARLANCE" report main.parlance --format json
  expect_equal "$(jq -c '.rows | map(select(.file)) | sort_by(.name) | map([.exact, .bytes_read])' "$OUT")" \
    "[[$([[ $1 == null ]] && echo false || echo true),$1],[true,0]]"
}

test_loaded_plugin() {
  gcc -shared -fPIC plugin.c -o plugin.so
  "$PARLANCE" gcc -O2 -rdynamic main.c -o main
  check 0
  check null ./plugin.so
}

test_linked_object() {
  gcc -O2 -c plugin.c
  "$PARLANCE" clang-19 -O2 main.c plugin.o -o main
  check null
}

run_tests

/* Goes past the limit that its argument names, and prints "done". */
#include <parlance.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 128, NAMES = 8200, THREADS = 16400, RECURSION = 20000, LONG_NAME = 5000 };

static double *values;

static void *touch(void *unused) {
  values[0] = 1;
  return unused;
}

static void recurse(int depth) {
  touch(NULL);
  if (depth > 1) recurse(depth - 1);
}

static void use_names(void) {
  char name[LENGTH];
  for (int i = 0; i < NAMES; i++) {
    snprintf(name, sizeof name, "phase %d", i);
    parlance_phase(name);
  }
  touch(NULL);
}

static void use_long_name(void) {
  char *name = calloc(LONG_NAME + 1, 1);
  parlance_name_array(values, LENGTH * sizeof *values, memset(name, 'n', LONG_NAME));
  touch(NULL);
}

static void use_threads(void) {
  pthread_t thread;
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&thread, NULL, touch, NULL) || pthread_join(thread, NULL)) exit(1);
}

int main(int argc, char **argv) {
  values = calloc(LENGTH, sizeof *values);
  const char *limit = argv[argc - 1];
  if (!strcmp(limit, "recursion")) recurse(RECURSION);
  if (!strcmp(limit, "names")) use_names();
  if (!strcmp(limit, "name")) use_long_name();
  if (!strcmp(limit, "threads")) use_threads();
  puts("done");
}

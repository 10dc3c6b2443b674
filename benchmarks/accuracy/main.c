// Runs the kernels. With `shrink` it prints "KERNEL ARRAY COST ERROR" for each of a kernel's
// arrays: the share of its time that goes away when that array fits in cache, and that share's
// standard error. Without, it only runs each kernel long enough to be profiled.
#include "kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 9, BATCHES_PER_LOOK = 64 };
static const double TIMED_SECONDS = 0.006, PROFILED_SECONDS = 0.3;

static volatile double sink;

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double seconds_per_batch(const Kernel *kernel, Array shrunk, double duration) {
  array_shrink(shrunk);
  double start = cpu_seconds(), elapsed, batches = 0;
  do {
    for (int i = 0; i < BATCHES_PER_LOOK; i++) sink = kernel->batch();
    batches += BATCHES_PER_LOOK;
  } while ((elapsed = cpu_seconds() - start) < duration);
  return elapsed / batches;
}

static int ascending(const void *left, const void *right) {
  double x = *(const double *)left, y = *(const double *)right;
  return (x > y) - (x < y);
}

// For normal noise, a median's standard error is 0.93 interquartile ranges over the root of n.
static void print_cost(const Kernel *kernel, Array array, double savings[ROUNDS]) {
  qsort(savings, ROUNDS, sizeof *savings, ascending);
  double error = 0.93 * (savings[3 * ROUNDS / 4] - savings[ROUNDS / 4]) / sqrt(ROUNDS);
  printf("%s %s %.4f %.4f\n", kernel->name, array_name(array), savings[ROUNDS / 2], error);
}

// Savings are taken within a round, since the machine's speed drifts.
static void find_true_costs(const Kernel *kernel) {
  double savings[ARRAYS][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double whole = seconds_per_batch(kernel, NONE, TIMED_SECONDS);
    for (const Array *array = kernel->arrays; *array; array++)
      savings[*array][round] = 1 - seconds_per_batch(kernel, *array, TIMED_SECONDS) / whole;
  }
  for (const Array *array = kernel->arrays; *array; array++)
    print_cost(kernel, *array, savings[*array]);
}

int main(int argc, char **argv) {
  arrays_create();
  for (const Kernel *kernel = kernels; kernel->name; kernel++) {
    if (argc > 1 && strcmp(argv[1], "shrink") == 0)
      find_true_costs(kernel);
    else
      seconds_per_batch(kernel, NONE, PROFILED_SECONDS);
  }
  return 0;
}

// A long callee's time is not for an array that the loop around the call barely touches.
// expect: array("lengths").seconds < 0.1 * ask("seconds while own_callee")
// expect: array("steps").seconds < 0.1 * ask("seconds while inlined_callee")
// expect: array("widths").seconds < 0.1 * ask("seconds while library_callee")
// A short one counts for its loop.
// expect: array("angles").seconds > 0.6 * ask("seconds while short_callees") and conserved
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>

enum { CALLS = 50, N = 1000 };
long lengths[CALLS], steps[CALLS];
int widths[CALLS];
double angles[N], total;

static inline __attribute__((always_inline)) double series(long length) {
  double sum = 0;
  for (long i = 0; i < length; i++) sum = sqrt(sum + i);
  return sum;
}

__attribute__((noinline)) static double series_apart(long length) { return series(length); }

__attribute__((noinline)) static void own_callee(void) {
  for (int i = 0; i < CALLS; i++) total += series_apart(lengths[i]);
}

__attribute__((noinline)) static void inlined_callee(void) {
  for (int i = 0; i < CALLS; i++) total += series(steps[i]);
}

__attribute__((noinline)) static void library_callee(void) {
  for (int i = 0; i < CALLS; i++) total += snprintf(NULL, 0, "%.*Lf", widths[i], 1e-4900L);
}

__attribute__((noinline)) static void short_callees(void) {
  for (int pass = 0; pass < 1000; pass++)
    for (int i = 0; i < N; i++) {
      double angle = cos(angles[i] + pass);
      angles[i] = angle + series_apart(10);
    }
}

int main(void) {
  for (int i = 0; i < CALLS; i++) lengths[i] = steps[i] = 300000, widths[i] = 16000;
  own_callee();
  inlined_callee();
  library_callee();
  short_callees();
  return total < 0;
}

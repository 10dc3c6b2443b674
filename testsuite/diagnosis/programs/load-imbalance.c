// Each row of a triangle is longer than the last, so a static schedule gives one thread most of it.
// expect: .line == at("skewed") and (.code | contains("schedule(dynamic"))
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = 6000, steps = 5 * (argc > 1 ? atoi(argv[1]) : 1);
  double *place = malloc(n * sizeof *place), *pull = malloc(n * sizeof *pull);
  for (int i = 0; i < n; i++) place[i] = i;
  for (int step = 0; step < steps; step++) {
#ifdef REPAIRED
#pragma omp parallel for schedule(dynamic, 32)
#else
#pragma omp parallel for schedule(static) // @skewed
#endif
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = 0; j < i; j++) sum += 1 / sqrt(place[i] - place[j]);
      pull[i] = sum;
    }
  }
  printf("%.3f\n", pull[n - 1]);
  return 0;
}

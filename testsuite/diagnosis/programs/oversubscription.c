// Eight threads for each processor take turns, and every barrier waits for all of their turns.
// expect: .setting | contains("OMP_NUM_THREADS=")
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = 16384, steps = 3000 * (argc > 1 ? atoi(argv[1]) : 1);
  double *level = calloc(n, sizeof *level);
#ifndef REPAIRED
  omp_set_num_threads(8 * omp_get_num_procs());
#endif
  for (int step = 0; step < steps; step++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) level[i] = sqrt(level[i] + i) / (1 + level[i]);
  }
  printf("%.3f\n", level[n - 1]);
  return 0;
}

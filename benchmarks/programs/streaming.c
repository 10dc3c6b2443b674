/* Streams through three arrays that no cache holds. The argument is the number of passes. */
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 8000000 };

static void add_scaled(double *sum, const double *x, const double *y, double factor, long n) {
#pragma omp parallel for
  for (long i = 0; i < n; i++) sum[i] = x[i] + factor * y[i];
}

static double largest(const double *x, long n) {
  double most = 0;
#pragma omp parallel for reduction(max : most)
  for (long i = 0; i < n; i++)
    if (x[i] > most) most = x[i];
  return most;
}

int main(int argc, char **argv) {
  long passes = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  double *position = malloc(LENGTH * sizeof *position);
  double *velocity = malloc(LENGTH * sizeof *velocity);
  double *force = malloc(LENGTH * sizeof *force);
  if (!position || !velocity || !force) return 1;
#pragma omp parallel for
  for (long i = 0; i < LENGTH; i++) {
    position[i] = velocity[i] = 0;
    force[i] = i % 1000;
  }
  double furthest = 0;
  for (long pass = 0; pass < passes; pass++) {
    add_scaled(velocity, velocity, force, 0.01, LENGTH);
    add_scaled(position, position, velocity, 0.01, LENGTH);
    furthest = largest(position, LENGTH);
  }
  printf("%.6g\n", furthest);
  free(position);
  free(velocity);
  free(force);
  return 0;
}

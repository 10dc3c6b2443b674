/* A small system of oscillators, with about a microsecond between the barriers of two threads.
 * The argument is the number of steps. */
#include <stdio.h>
#include <stdlib.h>

enum { MASSES = 4400 };

static double shift[MASSES], speed[MASSES];

static void accelerate(double step) {
#pragma omp parallel for
  for (int i = 1; i < MASSES - 1; i++)
    speed[i] += step * (shift[i - 1] - 2 * shift[i] + shift[i + 1]);
}

static double move(double step) {
  double fastest = 0;
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < MASSES; i++) shift[i] += step * speed[i];
#pragma omp for reduction(max : fastest)
    for (int i = 0; i < MASSES; i++)
      if (speed[i] > fastest) fastest = speed[i];
  }
  return fastest;
}

int main(int argc, char **argv) {
  long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  double fastest = 0;
  for (int i = 0; i < MASSES; i++) shift[i] = i % 13;
  for (long step = 0; step < steps; step++) {
    accelerate(0.1);
    fastest = move(0.1);
  }
  printf("%.6g\n", fastest);
  return 0;
}

// Each array is kept in another way. It works until the file `stop` is there. Each step's sum
// is the same, unless something has disturbed it.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CELLS = 1 << 20, ROWS = 8 };

struct mesh {
  long count;
  double *height;
};

double fixed[CELLS];
double **rows;

static __attribute__((noinline)) double sweep(double *values, long count) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (long i = 0; i < count; i++) sum += values[i * 4099 & (count - 1)];
  return sum;
}

static double *filled(long count) {
  double *values = malloc(count * sizeof *values);
  for (long i = 0; i < count; i++) values[i] = (double)(i % 8);
  return values;
}

static __attribute__((noinline)) double use_scratch(void) {
  double *volatile scratch = filled(5 * CELLS);
  double sum = sweep(scratch, CELLS);
  free(scratch);
  return sum;
}

int main(void) {
  struct mesh *volatile mesh = malloc(sizeof *mesh);
  *mesh = (struct mesh){4 * CELLS, filled(4 * CELLS)};
  rows = malloc(ROWS * sizeof *rows);
  for (int row = 0; row < ROWS; row++) rows[row] = filled(CELLS / 2);
  for (long i = 0; i < CELLS; i++) fixed[i] = 1;
  fclose(fopen("ready", "w"));
  double first = 0;
  long wrong = 0;
  while (access("stop", F_OK)) {
    double sum = sweep(mesh->height, mesh->count) + use_scratch();
    for (int row = 0; row < ROWS; row++) sum += sweep(rows[row], CELLS / 2) + sweep(fixed, CELLS);
    if (!first) first = sum;
    wrong += sum != first;
  }
  printf("%.0f, and %ld others\n", first, wrong);
  return 7;
}

/* Heat flows through a cube, by a seven-point stencil. The argument is the number of steps. */
#include <stdio.h>
#include <stdlib.h>

#define AT(i, j, k) (((size_t)(i) * n + (j)) * n + (k))

static void diffuse(double *next, const double *heat, int n) {
#pragma omp parallel for
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        next[AT(i, j, k)] =
            0.4 * heat[AT(i, j, k)] +
            0.1 * (heat[AT(i - 1, j, k)] + heat[AT(i + 1, j, k)] + heat[AT(i, j - 1, k)] +
                   heat[AT(i, j + 1, k)] + heat[AT(i, j, k - 1)] + heat[AT(i, j, k + 1)]);
}

int main(int argc, char **argv) {
  long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  int n = argc > 2 ? strtol(argv[2], NULL, 10) : 96;
  size_t cells = (size_t)n * n * n;
  double *heat = malloc(cells * sizeof *heat), *next = malloc(cells * sizeof *next);
  if (!heat || !next) return 1;
  for (size_t cell = 0; cell < cells; cell++) heat[cell] = next[cell] = 1 + cell % 17;
  for (long step = 0; step < steps; step++) {
    diffuse(next, heat, n);
    double *old = heat;
    heat = next;
    next = old;
  }
  printf("%.6g\n", heat[AT(n / 2, n / 2, n / 2)]);
  free(heat);
  free(next);
  return 0;
}

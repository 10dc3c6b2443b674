/* Fills 32768 fresh pages, and reads them once. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum { COUNT = 16 << 20 };

int main(void) {
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  double *field = malloc(COUNT * sizeof *field);
  double sum = 0;
#pragma omp parallel for
  for (int i = 0; i < COUNT; i++) field[i] = i % 2;
  for (int i = 0; i < COUNT; i++) sum += field[i];
  printf("%.0f\n", sum);
  free(field);
  return 0;
}

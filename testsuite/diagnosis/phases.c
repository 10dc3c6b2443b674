// Two threads share the work of one phase, and the second has all that of another.
#include <math.h>
#include <omp.h>
#include <parlance.h>
#include <stddef.h>

enum { CELLS = 1 << 14, STEPS = 2000 };

static double cells[2][CELLS];

int main(void) {
  parlance_phase("together");
#pragma omp parallel num_threads(2)
  for (int step = 0; step < STEPS; step++) { // @shared
    double *own = cells[omp_get_thread_num()];
    for (int i = 0; i < CELLS; i++) own[i] = sqrt(own[i] + i);
  }
  parlance_phase("alone");
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1)
    for (int step = 0; step < STEPS; step++) // @single
      for (int i = 0; i < CELLS; i++) cells[1][i] = sqrt(cells[1][i] + step);
  parlance_phase(NULL);
  return cells[1][1] < 0;
}

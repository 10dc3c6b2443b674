// Writes an array once, and has C++ read it in a phase.
#include <parlance.h>
#include <stdlib.h>

double total(const double *values, int count);

int main(void) {
  double *samples = malloc(1000 * sizeof *samples);
  for (int i = 0; i < 1000; i++) samples[i] = 1;
  parlance_phase("summing");
  return total(samples, 1000) != 1000;
}

// The manual's questions name line 11 of this file, which is the loop.
#include <math.h>

static inline double inflow(double height, double weight) {
  return weight / (1 + height * height) + 1 / (2 + fabs(height));
}

// Each cell gains by its weight.
void flux(double *height, const double *weight, long cells) {
#pragma omp parallel for
  for (long i = 0; i < cells; i++) height[i] += inflow(height[i], weight[i]);
}

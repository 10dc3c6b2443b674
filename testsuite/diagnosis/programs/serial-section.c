// One of the two loops of each step has no pragma, so the other threads idle while it runs.
// expect: .line == at("serial") and .array == "heat" and (.code | contains("omp parallel for"))
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double settle(double value, int rounds) {
  for (int k = 0; k < rounds; k++) value = sqrt(value + k);
  return value;
}

int main(int argc, char **argv) {
  int n = 20000, steps = 10 * (argc > 1 ? atoi(argv[1]) : 1);
  double *flow = calloc(n, sizeof *flow), *heat = calloc(n, sizeof *heat);
  for (int step = 0; step < steps; step++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) flow[i] = settle(flow[i] + i, 100);
#ifdef REPAIRED
#pragma omp parallel for
#endif
    for (int i = 0; i < n; i++) // @serial
      heat[i] = settle(heat[i] + i, 200);
  }
  printf("%.3f %.3f\n", flow[n - 1], heat[n - 1]);
  return 0;
}

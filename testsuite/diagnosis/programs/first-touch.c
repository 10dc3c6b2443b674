// One thread fills an array that both then use.
// expect: .array == "field" and .line == at("fill") and (.code | contains("schedule(static)"))
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long cells = 24000000L * (argc > 1 ? atoi(argv[1]) : 1);
  double *field = malloc(cells * sizeof *field), sum = 0;
#ifdef REPAIRED
#pragma omp parallel for schedule(static) num_threads(2)
#endif
  for (long i = 0; i < cells; i++) field[i] = i & 7; // @fill
  for (int pass = 0; pass < 8; pass++) {
#pragma omp parallel for schedule(static) num_threads(2) reduction(+ : sum)
    for (long i = 0; i < cells; i++) sum += field[i];
  }
  printf("%.0f\n", sum);
  free(field);
  return 0;
}

// Modelled library calls are counted exactly; an array handed to any other library code is marked as partly counted.
// expect: instrumented
// expect: moves("source"; 4 * 1000; 4 * 1000)
// expect: moves("target"; 4; 4 * 1000 + 4 * 500)
// expect: (array("order").exact | not) and array("order").bytes_written >= 4 * 1000
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  int *source = malloc(1000 * sizeof *source);
  int *target = calloc(1000, sizeof *target);
  int *order = malloc(1000 * sizeof *order);
  for (int i = 0; i < 1000; i++) source[i] = i, order[i] = i * 7 % 1000;
  memcpy(target, source, 1000 * sizeof *target);
  memset(target, 0, 500 * sizeof *target);
  qsort(order, 1000, sizeof *order, ascending);
  printf("%d %d\n", target[700], order[3]);
  return 0;
}

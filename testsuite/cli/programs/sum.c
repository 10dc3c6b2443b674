/* Sums an array as many times as its argument says. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  double *values = malloc(1000 * sizeof *values);
  double sum = 0;
  for (int i = 0; i < 1000; i++) values[i] = i;
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < 1000; i++) sum += values[i];
  printf("%.0f\n", sum);
  free(values);
  return 0;
}

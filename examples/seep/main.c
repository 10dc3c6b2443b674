// seep: follows a solute as it seeps into a bed of sand.
#include "network.h"
#include "survey.h"
#include "transport.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_STEPS = 12, DEFAULT_PORES = 450000, FEWEST_PORES = 100, LIMIT = 1000000000 };

static const double TIME_STEP = 0.5;

static int read_count(const char *text, int least) {
  char *end;
  long count = strtol(text, &end, 10);
  if (end == text || *end || count < least || count > LIMIT) {
    fprintf(stderr, "seep: '%s' is no number from %d to %d; usage: seep [STEPS [PORES]]\n", text,
            least, LIMIT);
    exit(2);
  }
  return (int)count;
}

int main(int argc, char **argv) {
  int steps = argc > 1 ? read_count(argv[1], 0) : DEFAULT_STEPS;
  int pore_count = argc > 2 ? read_count(argv[2], FEWEST_PORES) : DEFAULT_PORES;

  Network bed;
  build_network(&bed, pore_count);
  printf("%d pores, %ld throats, %d steps\n", bed.pore_count, bed.throat_count, steps);
  for (int step = 0; step < steps; step++) advance(&bed, TIME_STEP);
  print_survey(&bed);
  free_network(&bed);
  return 0;
}

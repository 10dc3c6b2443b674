/* Interpolates in sorted tables, which small functions search by bisection.
 * The argument is the number of particles, each of which looks up every table. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { TABLES = 8, POINTS = 20000 };

typedef struct {
  int points;
  double *energy, *opacity;
} Table;

static double uniform(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (double)(*seed >> 11) * 0x1p-53;
}

static int find_interval(const double *grid, int points, double wanted) {
  int low = 0, high = points - 1;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (grid[middle] > wanted)
      high = middle;
    else
      low = middle;
  }
  return low;
}

static double fraction(const double *grid, int at, double wanted) {
  return (wanted - grid[at]) / (grid[at + 1] - grid[at]);
}

static double opacity_at(const Table *table, double energy) {
  int at = find_interval(table->energy, table->points, energy);
  double part = fraction(table->energy, at, energy);
  return (1 - part) * table->opacity[at] + part * table->opacity[at + 1];
}

static void fill_table(Table *table, uint64_t seed) {
  table->points = POINTS;
  table->energy = malloc(POINTS * sizeof(double));
  table->opacity = malloc(POINTS * sizeof(double));
  if (!table->energy || !table->opacity) exit(1);
  for (int i = 0; i < POINTS; i++) {
    table->energy[i] = (i + 0.5 * uniform(&seed)) / POINTS;
    table->opacity[i] = uniform(&seed);
  }
}

int main(int argc, char **argv) {
  long particles = argc > 1 ? strtol(argv[1], NULL, 10) : 1, absorbed = 0;
  Table tables[TABLES];
  for (int i = 0; i < TABLES; i++) fill_table(&tables[i], i + 1);
#pragma omp parallel for reduction(+ : absorbed)
  for (long particle = 0; particle < particles; particle++) {
    uint64_t seed = particle * 2654435761U;
    double depth = 0;
    for (int i = 0; i < TABLES; i++) depth += opacity_at(&tables[i], uniform(&seed));
    if (depth > 0.5 * TABLES) absorbed++;
  }
  printf("%ld\n", absorbed);
  return 0;
}

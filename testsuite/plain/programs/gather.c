/* gather.f90 in C. With -DRECORDS, the irregular reads are of one field of a struct. */
#include <stdio.h>
#include <stdlib.h>

#ifdef RECORDS
typedef struct {
  float cold, hot;
} entry;
#define VALUE(element) ((element).hot)
#else
typedef float entry;
#define VALUE(element) (element)
#endif

enum { ENTRIES = 1 << 24, DRAWS = 1 << 20 };

entry *lookup;
int keys[DRAWS];

static double gather(void) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 0; i < DRAWS; i++) total += VALUE(lookup[keys[i]]);
  return total;
}

int main(void) {
  lookup = malloc(ENTRIES * sizeof *lookup);
#pragma omp parallel for
  for (int i = 0; i < ENTRIES; i++) VALUE(lookup[i]) = 1;
  for (long i = 0; i < DRAWS; i++) keys[i] = (int)(i * 2654435761 % ENTRIES);
  double total = 0;
  for (int pass = 0; pass < 40; pass++) total += gather();
  printf("%.0f\n", total);
  return 0;
}

/* Jumps about in `early` until the file `second` exists, and then in `late` until `stop` does. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LENGTH = 1 << 22, VISITS = 1 << 16, MOST_SECONDS = 200 };

static long visit_early(const long *table, unsigned long seed) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (unsigned long i = 0; i < VISITS; i++) sum += table[(seed + i) * 2654435761U % LENGTH];
  return sum;
}

static long visit_late(const long *table, unsigned long seed) {
  long sum = 0;
  for (unsigned long i = 0; i < VISITS; i++) sum += table[(seed + i) * 2654435761U % LENGTH];
  return sum;
}

int main(void) {
  long *early = malloc(LENGTH * sizeof *early);
  long *late = malloc(LENGTH * sizeof *late);
  for (long i = 0; i < LENGTH; i++) early[i] = late[i] = i;
  alarm(MOST_SECONDS);
  long sum = 0, early_rounds = 0, late_rounds = 0;
  while (access("second", F_OK) && access("stop", F_OK))
    sum += visit_early(early, VISITS * early_rounds++);
  while (access("stop", F_OK)) sum += visit_late(late, VISITS * late_rounds++);
  long round_bytes = VISITS * sizeof(long);
  printf("%ld %ld\n", early_rounds * round_bytes, late_rounds * round_bytes);
  free(early);
  free(late);
  return sum < 0;
}

/* Takes a block that is too large for the allocator to keep, again and again. */
#include <stdlib.h>
#include <sys/prctl.h>

enum { COUNT = 5 << 20 };

int main(void) {
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  double sum = 0;
  for (int round = 0; round < 6; round++) {
    double *scratch = malloc(COUNT * sizeof *scratch);
    for (int i = 0; i < COUNT; i++) scratch[i] = i;
    sum += scratch[round];
    free(scratch);
  }
  return sum != 15;
}

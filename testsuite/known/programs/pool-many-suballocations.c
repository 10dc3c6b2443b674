// A pool with more small suballocations than are told apart costs no other array its exactness.
// expect: instrumented
// expect: (array("cell").exact | not) and moves("totals"; 0; 8)
#include <stdlib.h>

static char *next;
long totals[2];

static void *take(size_t bytes) {
  char *piece = next;
  next += bytes;
  return piece;
}

int main(void) {
  char *pool = malloc(1 << 20);
  next = pool;
  for (int i = 0; i < 3000; i++) {
    int *cell = take(4 * sizeof *cell);
    cell[i % 4] = i;
  }
  totals[1] = 1;
  free(pool);
}

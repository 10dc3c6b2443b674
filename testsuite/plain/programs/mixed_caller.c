/* Built with probes, around mixed_library.c. */
#include <stdlib.h>

enum { COUNT = 1 << 22 };

unsigned *make_ring(void);
unsigned chase(const unsigned *ring);
unsigned work_alone(void);

struct {
  long count;
  int cells[4096];
} board;

int main(void) {
  unsigned *returned = make_ring();
  for (unsigned i = 0; i < COUNT; i++) returned[i] = (i * 1664525 + 1013904223) % COUNT;
  for (int i = 0; i < 4096; i++) board.cells[i] = i;
  return chase(returned) + work_alone() > 3 * COUNT;
}

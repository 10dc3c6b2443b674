/* Built without probes. It returns one array, keeps two, and works on its caller's. */
#include <stdlib.h>
#include <time.h>

enum { COUNT = 1 << 22 };

unsigned table[COUNT];
unsigned *kept;

unsigned *make_ring(void) {
  unsigned *block = malloc(COUNT * sizeof *block);
  if (!block) abort();
  return block;
}

unsigned chase(const unsigned *ring) {
  unsigned at = 0;
  for (clock_t end = clock() + CLOCKS_PER_SEC / 8; clock() < end;)
    for (int i = 0; i < 20000; i++) at = ring[at];
  return at;
}

unsigned work_alone(void) {
  kept = malloc(COUNT * sizeof *kept);
  for (unsigned i = 0; i < COUNT; i++) table[i] = kept[i] = (i * 1664525 + 1013904223) % COUNT;
  return chase(kept) + chase(table);
}

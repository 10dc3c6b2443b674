// Allocation that does not return on failure.
#include "memory.h"

#include <stdio.h>
#include <stdlib.h>

void *allocate(long count, size_t size) {
  void *block = malloc((size_t)count * size);
  if (!block) {
    fprintf(stderr, "seep: no memory for %ld items of %zu bytes; try fewer pores\n", count, size);
    exit(1);
  }
  return block;
}

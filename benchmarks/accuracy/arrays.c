// Allocates and fills the arrays, and keeps the reach of each.
#include "arrays.h"

#include <stdio.h>
#include <stdlib.h>

enum { WHOLE_BYTES = 128 << 20, SHRUNK_BYTES = 64 << 10, SLACK_BYTES = 32 * BATCH * 8 };
enum { WHOLE_NODES = WHOLE_BYTES / sizeof(Node), SHRUNK_NODES = SHRUNK_BYTES / sizeof(Node) };

double *a, *b, *sorted, *table;
uint32_t *indices;
Node *nodes, *walker;

static Array shrunk;
static size_t swept[ARRAYS];

const char *array_name(Array array) {
  static const char *const names[] = {"", "a", "b", "sorted", "indices", "nodes", "table"};
  return names[array];
}

uint32_t random_word(void) {
  static uint64_t state;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 32;
}

static void *allocate(size_t bytes) {
  void *memory = aligned_alloc(64, bytes);
  if (memory) return memory;
  fputs("bench: out of memory; the accuracy benchmark needs 650 MiB\n", stderr);
  exit(1);
}

// A congruential generator of full period visits every node, in an order no prefetcher follows.
static void link_ring(Node *ring, size_t count) {
  for (size_t i = 0; i < count; i++)
    ring[i] = (Node){.next = &ring[(i * 1664525 + 1013904223) & (count - 1)], .mass = 1};
}

void arrays_create(void) {
  size_t bytes = WHOLE_BYTES + SLACK_BYTES;
  a = allocate(bytes);
  b = allocate(bytes);
  sorted = allocate(bytes);
  indices = allocate(bytes);
  nodes = allocate(WHOLE_BYTES + SHRUNK_BYTES);
  table = allocate(TABLE_SIZE * sizeof *table);
  for (size_t i = 0; i < bytes / sizeof *a; i++) a[i] = b[i] = sorted[i] = (double)i;
  for (size_t i = 0; i < bytes / sizeof *indices; i++) indices[i] = random_word();
  for (size_t i = 0; i < TABLE_SIZE; i++) table[i] = 1;
  link_ring(nodes, WHOLE_NODES);
  link_ring(nodes + WHOLE_NODES, SHRUNK_NODES);
  array_shrink(NONE);
}

void array_shrink(Array array) {
  shrunk = array;
  walker = nodes + (array == NODES ? WHOLE_NODES : random_word() % WHOLE_NODES);
}

size_t array_mask(Array array) {
  size_t element = array == INDICES ? sizeof *indices : array == NODES ? sizeof *nodes : sizeof *a;
  return (array == shrunk ? SHRUNK_BYTES : WHOLE_BYTES) / element - 1;
}

// A shrunk array's sweep is kept apart, so that the whole one never returns early to cached lines.
size_t array_advance(Array array, size_t count) {
  size_t *position = &swept[array == shrunk ? NONE : array];
  *position += count;
  return *position & array_mask(array) & ~(size_t)(BATCH - 1);
}

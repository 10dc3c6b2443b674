// The arrays that the kernels share, each of which can be shrunk into cache without changing code.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum { NONE, A, B, SORTED, INDICES, NODES, TABLE, ARRAYS } Array;

enum { BATCH = 1024, TABLE_SIZE = 2 * BATCH };

typedef struct Node {
  struct Node *next;
  double mass, position[3], velocity[3];
} Node;

// sorted[i] is i, indices are random, and table is always in cache.
extern double *a, *b, *sorted, *table;
extern uint32_t *indices;
extern Node *nodes;

// Where a walk along Node.next goes on.
extern Node *walker;

void arrays_create(void);
const char *array_name(Array array);

// Confines `array` to a part that fits in cache, and gives the others their whole size.
void array_shrink(Array array);

// Confines an index to the part in use.
size_t array_mask(Array array);

// The index of the next `count` elements of a sweep. Up to 32 batches may be read past it.
size_t array_advance(Array array, size_t count);

uint32_t random_word(void);

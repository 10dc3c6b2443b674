// Suballocations from a pool are arrays of their own, whether the pool is static or on the heap.
// expect: instrumented
#include <stdlib.h>

struct arena { char *base; size_t used; };
static double store[4000], *next = store;

static void *take(struct arena *arena, size_t bytes, size_t alignment) {
  size_t start = (arena->used + alignment - 1) / alignment * alignment;
  arena->used = start + bytes;
  return arena->base + start;
}

static double *doubles(int count) {
  double *piece = next;
  next += count;
  return piece;
}

static double *row_of(double *grid, int row) { return grid + 10 * row; }
static float *floats(struct arena *arena, int count) { return take(arena, count * sizeof(float), 64); }

int main(void) {
  struct arena arena = {malloc(1 << 20), 0};
  // expect: moves("first"; 0; 8000) and size("first"; 8000)
  // expect: moves("second"; 0; 2000) and size("second"; 2000) and moves("tiny"; 0; 40)
  double *first = take(&arena, 1000 * sizeof *first, 8);
  float *second = floats(&arena, 500);
  int *tiny = take(&arena, 10 * sizeof *tiny, 4);
  for (int i = 0; i < 1000; i++) first[i] = i;
  for (int i = 0; i < 500; i++) second[i] = i;
  for (int i = 0; i < 10; i++) tiny[i] = i;

  // expect: moves("scratch"; 0; 5 * 4000) and size("scratch"; 4000)
  for (int step = 0; step < 5; step++) {
    size_t used = arena.used;
    int *scratch = take(&arena, 1000 * sizeof *scratch, 4);
    for (int i = 0; i < 1000; i++) scratch[i] = i;
    arena.used = used;
  }

  // expect: moves("before"; 0; 5 * 512) and moves("after"; 0; 5 * 128)
  for (int step = 0; step < 5; step++) {
    size_t used = arena.used;
    double *before = take(&arena, 512, 8);
    for (int i = 0; i < 64; i++) before[i] = i;
    arena.used = used;
    int *after = take(&arena, 128, 8);
    for (int i = 0; i < 32; i++) after[i] = i;
    arena.used = used;
  }

  // A function that only points into an array suballocates nothing.
  // expect: moves("left"; 0; 800 + 80) and moves("right"; 0; 1600)
  double *left = doubles(100), *right = doubles(200), *row = row_of(left, 3);
  for (int i = 0; i < 100; i++) left[i] = right[i] = right[i + 100] = i;
  for (int i = 0; i < 10; i++) row[i] = 0;
  free(arena.base);
  return 0;
}

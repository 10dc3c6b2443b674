/* A merge sort in tasks, the smallest of which sort 32 keys in under a microsecond.
 * The argument is the number of sorts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEYS = 1 << 16, CUTOFF = 32 };

static void insertion_sort(unsigned *keys, int count) {
  for (int i = 1; i < count; i++) {
    unsigned key = keys[i];
    int place = i;
    for (; place > 0 && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
    keys[place] = key;
  }
}

static void merge(unsigned *keys, unsigned *spare, int half, int count) {
  int left = 0, right = half, out = 0;
  while (left < half && right < count)
    spare[out++] = keys[right] < keys[left] ? keys[right++] : keys[left++];
  while (left < half) spare[out++] = keys[left++];
  memcpy(keys, spare, out * sizeof *keys);
}

static void sort(unsigned *keys, unsigned *spare, int count) {
  if (count <= CUTOFF) {
    insertion_sort(keys, count);
    return;
  }
  int half = count / 2;
#pragma omp task
  sort(keys, spare, half);
#pragma omp task
  sort(keys + half, spare + half, count - half);
#pragma omp taskwait
  merge(keys, spare, half, count);
}

int main(int argc, char **argv) {
  long sorts = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  unsigned *keys = malloc(KEYS * sizeof *keys), *spare = malloc(KEYS * sizeof *spare);
  if (!keys || !spare) return 1;
  unsigned seed = 1, medians = 0;
  for (long done = 0; done < sorts; done++) {
    for (int i = 0; i < KEYS; i++) keys[i] = seed = seed * 1664525 + 1013904223;
#pragma omp parallel
#pragma omp single
    sort(keys, spare, KEYS);
    medians += keys[KEYS / 2];
  }
  printf("%u\n", medians);
  free(keys);
  free(spare);
  return 0;
}

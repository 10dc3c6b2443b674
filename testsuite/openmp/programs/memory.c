/* Arrays from each of OpenMP's allocators. Each is written once, and has a length of its own. */
#include <omp.h>

#define FILL(array, count)                                                                         \
  for (int i = 0; i < (count); i++) (array)[i] = i

static void fill(double *elements, int count) { FILL(elements, count); }

int main(void) {
  omp_allocator_handle_t usual = omp_default_mem_alloc;
  double *tiny = omp_alloc(10 * sizeof(double), usual);
  double *heat = omp_alloc(1000 * sizeof(double), usual);
  double *huge = omp_alloc(300000 * sizeof(double), usual);
  double *zeroed = omp_calloc(1100, sizeof(double), usual);
  double *aligned = omp_aligned_alloc(256, 1200 * sizeof(double), usual);
  double *both = omp_aligned_calloc(4096, 1300, sizeof(double), usual);
  double *grown = omp_alloc(100 * sizeof(double), usual);
  grown = omp_realloc(grown, 1400 * sizeof(double), usual, usual);
  FILL(tiny, 10);
  FILL(heat, 1000);
  FILL(huge, 300000);
  FILL(zeroed, 1100);
  FILL(aligned, 1200);
  FILL(both, 1300);
  FILL(grown, 1400);
  omp_free(heat, usual);
  for (int round = 0; round < 3; round++) {
    double *again = omp_alloc(500 * sizeof(double), usual);
    FILL(again, 500);
    omp_free(again, usual);
  }

  double own[800];
#pragma omp parallel num_threads(2) private(own) allocate(omp_low_lat_mem_alloc : own)
  fill(own, 800);

#ifdef __clang__
  double declared[1700], little[20];
#pragma omp allocate(declared, little) allocator(omp_low_lat_mem_alloc)
  fill(little, 20);
#pragma omp parallel num_threads(2)
  fill(declared + 850 * omp_get_thread_num(), 850);
  double *pooled = kmp_malloc(1800 * sizeof(double));
  double *cleared = kmp_calloc(1900, sizeof(double));
  double *lined = kmp_aligned_malloc(2000 * sizeof(double), 128);
  double *moved = kmp_malloc(8);
  moved = kmp_realloc(moved, 2100 * sizeof(double));
  FILL(pooled, 1800);
  FILL(cleared, 1900);
  FILL(lined, 2000);
  FILL(moved, 2100);
  kmp_free(pooled);
#endif
  return 0;
}

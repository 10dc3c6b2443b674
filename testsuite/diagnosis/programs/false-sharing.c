// Each thread counts in its own element of a small heap block.
// expect: .array == "hits" and .line == at("count") and (.code | contains("_Alignas(64) long value"))
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef REPAIRED
struct padded {
  _Alignas(64) long value;
};
#define HITS(thread) hits[thread].value
#else
#define HITS(thread) hits[thread]
#endif

int main(int argc, char **argv) {
  long rounds = 20000000L * (argc > 1 ? atoi(argv[1]) : 1);
#ifdef REPAIRED
  struct padded *hits = aligned_alloc(64, 2 * 64);
#else
  long *hits = malloc(2 * sizeof *hits);
#endif
  HITS(0) = HITS(1) = 0;
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    for (long i = 0; i < rounds; i++) { // @count
#pragma omp atomic
      HITS(me) += i & 3;
    }
  }
  printf("%ld\n", HITS(0) + HITS(1));
  free(hits);
  return 0;
}

// Time is conserved, and one array that all the work goes to leads the others.
// expect: conserved and (.threads | length) == 2
// expect: array("chain").seconds > array("idle").seconds
// expect: array("chain").stall_seconds > 0 and array("idle").bytes_written == 400
#include <stdlib.h>
#include <time.h>

enum { N = 1 << 22 };
int idle[100];

int main(void) {
  unsigned *chain = malloc(N * sizeof *chain), end = 0;
  for (unsigned i = 0; i < N; i++) chain[i] = (i * 1664525 + 1013904223) % N;
  for (int i = 0; i < 100; i++) idle[i] = i;
#pragma omp parallel firstprivate(end)
  {
    while (clock() < CLOCKS_PER_SEC / 2)
      for (int i = 0; i < 100000; i++) end = chain[end];
    if (end == N) abort();
  }
  return 0;
}

// A loop that the compiler turns into memcpy keeps its time, and the call before it gets none.
// expect: loop("copy").seconds > 0.5 * loop("steps").seconds
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
  long n = (1L << 20) + argc;
  double *from = calloc(n, sizeof *from), *to = calloc(n, sizeof *to);
  while (clock() < CLOCKS_PER_SEC / 4) { // @steps
    for (long i = 0; i < n; i++)         // @copy
      to[i] = from[i];
    from[n / 2] = to[argv[0][0]];
  }
  printf("%g\n", to[7]);
}

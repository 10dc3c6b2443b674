// `trace` is written one element at a time. `summary` is too, but through a buffer, which is cheap.
// expect: .array == "trace" and .line == at("trickle") and (.advice | contains("one call"))
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  long n = 200000 * (argc > 1 ? atol(argv[1]) : 1);
  double *trace = calloc(n, sizeof *trace), *summary = calloc(n, sizeof *summary);
  for (int step = 0; step < 200; step++)
    for (long i = 0; i < n; i++) trace[i] = sqrt(trace[i] + (double)i);
  FILE *raw = tmpfile(), *buffered = tmpfile();
  int file = fileno(raw);
#ifdef REPAIRED
  if (write(file, trace, n * sizeof *trace) < 0) return 1;
#else
  for (long i = 0; i < n; i++) // @trickle
    if (write(file, &trace[i], sizeof *trace) < 0) return 1;
#endif
  for (long i = 0; i < n / 4; i++) fwrite(&summary[i], sizeof *summary, 1, buffered);
  for (long i = 0; i < n / 20; i++) fprintf(buffered, "%g\n", trace[i]);
  printf("%ld %.3f\n", (long)lseek(file, 0, SEEK_CUR), trace[n - 1]);
  return 0;
}

// `table` is loaded afresh in each step. `input` is streamed once.
// expect: .array == "table" and .line == at("steps")
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ENTRIES = 1 << 18 };

int main(int argc, char **argv) {
  long steps = 400 * (argc > 1 ? atol(argv[1]) : 1);
  double *table = calloc(ENTRIES, sizeof *table), *input = calloc(ENTRIES, sizeof *input), sum = 0;
  FILE *tables = tmpfile(), *inputs = tmpfile();
  for (long i = 0; i < ENTRIES; i++) table[i] = (double)i;
  fwrite(table, sizeof *table, ENTRIES, tables);
  if (ftruncate(fileno(inputs), 40L * ENTRIES * sizeof *input)) return 1;
  while (fread(input, sizeof *input, ENTRIES, inputs)) sum += input[0];
  for (long step = 0; step < steps; step++) { // @steps
#ifndef REPAIRED
    rewind(tables);
    if (fread(table, sizeof *table, ENTRIES, tables) != ENTRIES) return 1;
#endif
    for (long i = step % 16; i < ENTRIES; i += 16) sum += table[i];
  }
  printf("%.0f\n", sum);
  return 0;
}

// A grid is first touched in blocks of rows, and then used 16 rows at a time, in turns.
// expect: .array == "grid" and (.advice | contains("block-cyclic(16) by rows"))
// expect: .code | contains("schedule(static, 16)")
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 4096, COLUMNS = 2048 };

static double grid[ROWS][COLUMNS];

int main(int argc, char **argv) {
  int passes = 60 * (argc > 1 ? atoi(argv[1]) : 1);
#ifdef REPAIRED
#pragma omp parallel for schedule(static, 16) num_threads(2)
#else
#pragma omp parallel for schedule(static) num_threads(2)
#endif
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++) grid[row][column] = row;
  for (int pass = 0; pass < passes; pass++) {
#pragma omp parallel for schedule(static, 16) num_threads(2)
    for (int row = 0; row < ROWS; row++)
      for (int column = 0; column < COLUMNS; column++) grid[row][column] += 1;
  }
  printf("%.0f\n", grid[5][5]);
  return 0;
}

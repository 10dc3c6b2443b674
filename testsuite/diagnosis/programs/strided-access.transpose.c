// A transpose, in which swapping the loops would only move the stride. The repair tiles them, and
// pads the rows, whose length is a power of two.
// expect: .array == "turned" and .line == at("down")
// expect: .advice | test("Tile the loops over x .* and y .* pad each row of turned")
// expect: .code | contains("for (long x = x_tile; x < x_tile + 32 && x < SIDE; x++)")
#include <stdio.h>
#include <stdlib.h>

#ifdef REPAIRED
enum { SIDE = 2048, ROW = SIDE + 8 };
#else
enum { SIDE = 2048, ROW = SIDE };
#endif

int main(int argc, char **argv) {
  int passes = 8 * (argc > 1 ? atoi(argv[1]) : 1);
  double *picture = malloc(sizeof *picture * SIDE * SIDE);
  double *turned = malloc(sizeof *turned * SIDE * ROW);
  for (long i = 0; i < (long)SIDE * SIDE; i++) picture[i] = i % 7;
  for (long i = 0; i < (long)SIDE * ROW; i++) turned[i] = 1;
  for (int pass = 0; pass < passes; pass++) {
#ifdef REPAIRED
    for (long y_tile = 0; y_tile < SIDE; y_tile += 32)
      for (long x_tile = 0; x_tile < SIDE; x_tile += 32)
        for (long y = y_tile; y < y_tile + 32 && y < SIDE; y++)
          for (long x = x_tile; x < x_tile + 32 && x < SIDE; x++)
            turned[x * ROW + y] += picture[y * SIDE + x];
#else
    for (long y = 0; y < SIDE; y++)
      for (long x = 0; x < SIDE; x++) // @down
        turned[x * ROW + y] += picture[y * SIDE + x];
#endif
  }
  printf("%.0f\n", turned[1] + turned[ROW]);
  return 0;
}

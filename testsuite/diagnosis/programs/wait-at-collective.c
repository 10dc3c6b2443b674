// ranks: 2
// Rank 1 has seven eighths of the cells, so the other waits at the reduction.
// expect: .array == "sums" and .rank == 1 and .line == at("work") and (.advice | contains("cells"))
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 1 << 16, WIDTH = 64 };

int main(int argc, char **argv) {
  int rank, steps = 4 * (argc > 1 ? atoi(argv[1]) : 1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef REPAIRED
  int own = CELLS / 2;
#else
  int own = rank == 1 ? CELLS / 8 * 7 : CELLS / 8;
#endif
  double *cells = calloc(own, sizeof *cells);
  double *mine = calloc(WIDTH, sizeof *mine), *sums = calloc(WIDTH, sizeof *sums);
  // Steps much longer than a time slice, or a rank that lacks a processor would be late too.
  for (int step = 0; step < steps; step++) {
    for (int sweep = 0; sweep < 500; sweep++)
      for (int i = 0; i < own; i++) // @work
        cells[i] = sqrt(cells[i] + i);
    for (int i = 0; i < WIDTH; i++) mine[i] = cells[i];
    MPI_Allreduce(mine, sums, WIDTH, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0) printf("%.3f\n", sums[WIDTH - 1]);
  MPI_Finalize();
  return 0;
}

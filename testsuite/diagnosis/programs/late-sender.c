// ranks: 2
// Rank 0 has seven eighths of the cells, so the other waits for its halo.
// expect: .array == "halo" and .rank == 0 and .line == at("work") and (.advice | contains("cells"))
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
  int own = rank == 0 ? CELLS / 8 * 7 : CELLS / 8;
#endif
  double *cells = calloc(own, sizeof *cells);
  double *mine = calloc(WIDTH, sizeof *mine), *halo = calloc(WIDTH, sizeof *halo);
  // Steps much longer than a time slice, or a rank that lacks a processor would be late too.
  for (int step = 0; step < steps; step++) {
    for (int sweep = 0; sweep < 500; sweep++)
      for (int i = 0; i < own; i++) // @work
        cells[i] = sqrt(cells[i] + i);
    for (int i = 0; i < WIDTH; i++) mine[i] = cells[i];
    MPI_Sendrecv(mine, WIDTH, MPI_DOUBLE, 1 - rank, 0, halo, WIDTH, MPI_DOUBLE, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (rank == 0) printf("%.3f\n", halo[WIDTH - 1]);
  MPI_Finalize();
  return 0;
}

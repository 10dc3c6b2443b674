// ranks: 2
// `edge` goes one element at a time. `residual` is small too, but each step needs its own.
// expect: .array == "edge" and .line == at("trickle")
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { EDGE = 1000, CELLS = 40000 };

static void pass_on(int rank, double *edge, double *ghost) {
#ifdef REPAIRED
  if (rank == 0) MPI_Send(edge, EDGE, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(ghost, EDGE, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
  if (rank == 0)
    for (int i = 0; i < EDGE; i++) // @trickle
      MPI_Send(&edge[i], 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  if (rank == 1)
    for (int i = 0; i < EDGE; i++)
      MPI_Recv(&ghost[i], 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#endif
}

int main(int argc, char **argv) {
  int rank, steps = 1000 * (argc > 1 ? atoi(argv[1]) : 1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double *edge = calloc(EDGE, sizeof *edge), *ghost = calloc(EDGE, sizeof *ghost);
  double *cells = calloc(CELLS, sizeof *cells), residual[1], total[1];
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < CELLS; i++) cells[i] = sqrt(cells[i] + i);
    edge[step % EDGE] = cells[step % CELLS];
    pass_on(rank, edge, ghost);
    residual[0] = ghost[step % EDGE];
    MPI_Allreduce(residual, total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0) printf("%.3f\n", total[0]);
  MPI_Finalize();
  return 0;
}

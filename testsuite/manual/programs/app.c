// The manual's MPI program.
#include <mpi.h>

static double halo[1 << 14];

int main(int argc, char **argv) {
  int ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int step = 0; step < 2000 / ranks; step++)
    for (int i = 0; i < 1 << 14; i++) halo[i] += 1 / (1 + halo[i]);
  MPI_Bcast(halo, 1 << 14, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return MPI_Finalize();
}

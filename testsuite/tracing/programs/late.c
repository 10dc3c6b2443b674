/* Rank 1 sends late, and then rank 0 comes late to a collective. `early` is off the path. */
#include "work.h"

#include <mpi.h>

double early[LENGTH], late[LENGTH], after[LENGTH], parcel[100];

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    WORK(late, 160);
    MPI_Send(parcel, 100, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  } else {
    WORK(early, 10);
    MPI_Recv(parcel, 100, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    WORK(after, 80);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

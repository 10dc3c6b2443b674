// Rank 0 sends one message. With an argument, rank 1 then dies.
#include <mpi.h>
#include <signal.h>

static int ball[25];

int main(int argc, char **argv) {
  int rank, (*volatile barrier)(MPI_Comm) = MPI_Barrier;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) MPI_Send(ball, 25, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(ball, 25, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1 && argc > 1) raise(SIGKILL);
  barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}

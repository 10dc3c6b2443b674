/* Receives that repeat a type and a communicator, which the wrappers then remember. */
#include <mpi.h>

static int rally[10], refused[10], renamed[10];

static void pass(int rank, int *buffer, int count, MPI_Comm comm) {
  if (rank == 0) MPI_Send(buffer, count, MPI_INT, 1, 0, comm);
  if (rank == 1)
    MPI_Recv(buffer, 10, MPI_INT, count % 2 ? 0 : MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Comm pair;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &pair);
  MPI_Comm_set_errhandler(pair, MPI_ERRORS_RETURN);
  MPI_Comm_set_name(pair, "before");
  for (int count = 1; count <= 4; count++) pass(rank, rally, count, pair);
  int error = MPI_Recv(refused, 10, MPI_INT, 99, 0, pair, MPI_STATUS_IGNORE);
  MPI_Comm_set_name(pair, "after");
  pass(rank, renamed, 5, pair);
  MPI_Finalize();
  return error == MPI_SUCCESS;
}

// Another PMPI tool.
#include <mpi.h>
#include <stdio.h>

int MPI_Send(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm) {
  printf("tool saw %d\n", count);
  return PMPI_Send(data, count, type, rank, tag, comm);
}

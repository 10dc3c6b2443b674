// Messages that each carry several arrays, on two ranks.
#include <mpi.h>

#define WORLD MPI_COMM_WORLD
double x[10], y[10], north[3], south[5], west[3], east[5];
int ids[10];

int main(int argc, char **argv) {
  int rank, counts[] = {3, 5};
  MPI_Aint at[3];
  MPI_Datatype column, particles, copy, doubles[] = {MPI_DOUBLE, MPI_DOUBLE};
  MPI_Request request;
  MPI_Comm pair;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Get_address(x, &at[0]);
  MPI_Get_address(y, &at[1]);
  MPI_Get_address(ids, &at[2]);
  MPI_Type_vector(5, 1, 2, MPI_DOUBLE, &column);
  MPI_Type_create_struct(3, (int[]){10, 1, 7}, at, (MPI_Datatype[]){MPI_DOUBLE, column, MPI_INT},
                         &particles);
  MPI_Type_commit(&particles);
  MPI_Type_dup(particles, &copy);
  if (rank == 0) MPI_Isend(MPI_BOTTOM, 1, particles, 1, 0, WORLD, &request);
  if (rank == 1) MPI_Irecv(MPI_BOTTOM, 1, copy, 0, 0, WORLD, &request);
  MPI_Type_free(&column);
  MPI_Type_free(&particles);
  MPI_Type_free(&copy);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  int both[] = {0, 1};
  MPI_Aint from[2], to[2];
  MPI_Get_address(north, &from[0]);
  MPI_Get_address(south, &from[1]);
  MPI_Get_address(rank ? east : west, &to[0]);
  MPI_Get_address(rank ? x : y, &to[1]);
  MPI_Dist_graph_create_adjacent(WORLD, 2, both, counts, 2, both, counts, MPI_INFO_NULL, 0, &pair);
  MPI_Neighbor_alltoallw(MPI_BOTTOM, counts, from, doubles, MPI_BOTTOM,
                         (int[]){counts[rank], counts[rank]}, to, doubles, pair);
  return MPI_Finalize();
}

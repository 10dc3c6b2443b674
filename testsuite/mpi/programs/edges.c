// Two ranks in a line, so that each has one neighbour and one MPI_PROC_NULL.
#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#endif

int equal_out[4], equal_in[4], varied_out[4], varied_in[4], typed_out[4], typed_in[4];
int gather_out[2], gather_in[4], graph_out[3], graph_in[3], lasting_out[2], lasting_in[2];
int nowhere[2], asked[2];

int main(int argc, char **argv) {
  int rank, done = 0, counts[] = {1, 1}, places[] = {0, 2};
  MPI_Datatype types[] = {MPI_INT, MPI_INT};
  MPI_Aint offsets[] = {0, 8};
  MPI_Comm line, alone, graph;
  MPI_Request request;
  MPI_Win window;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
  MPI_Neighbor_alltoall(equal_out, 2, MPI_INT, equal_in, 2, MPI_INT, line);
  MPI_Ineighbor_alltoallv(varied_out, counts, places, MPI_INT, varied_in, counts, places, MPI_INT,
                          line, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Neighbor_alltoallw(typed_out, counts, offsets, types, typed_in, counts, offsets, types, line);
  MPI_Neighbor_allgather(gather_out, 2, MPI_INT, gather_in, 2, MPI_INT, line);

  MPI_Cart_create(MPI_COMM_SELF, 1, (int[]){1}, (int[]){0}, 0, &alone);
  MPI_Neighbor_allgather(nowhere, 1, MPI_INT, gather_in, 1, MPI_INT, alone);
  MPI_Win_create(equal_in, sizeof equal_in, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(nowhere, 2, MPI_INT, MPI_PROC_NULL, 0, 2, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);

  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank, (int[]){0}, counts, !rank, (int[]){1},
                                 counts, MPI_INFO_NULL, 0, &graph);
  MPI_Neighbor_alltoall(graph_out, 3, MPI_INT, graph_in, 3, MPI_INT, graph);

  MPI_Allreduce_init(lasting_out, lasting_in, 2, MPI_INT, MPI_SUM, line, MPI_INFO_NULL, &request);
  for (int i = 0; i < 3; i++) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);

  MPI_Irecv(asked, 1, MPI_INT, 1 - rank, 0, line, &request);
  MPI_Send(asked + 1, 1, MPI_INT, 1 - rank, 0, line);
  while (!done) MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  return MPI_Finalize();
}

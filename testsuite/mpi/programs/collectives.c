/* Collectives whose buffers have a size that depends on the root, the ranks or the topology. */
#include <mpi.h>

int gather_out[2], gather_in[6], all_out[1], all_in[3], reduce_out[5], reduce_in[5];
int scatter_out[6], scatter_in[2], near_out[2], near_in[2];

int main(int argc, char **argv) {
  MPI_Comm ring;
  MPI_Init(&argc, &argv);
  MPI_Gather(gather_out, 2, MPI_INT, gather_in, 2, MPI_INT, 1, MPI_COMM_WORLD);
  MPI_Allgather(all_out, 1, MPI_INT, all_in, 1, MPI_INT, MPI_COMM_WORLD);
  MPI_Reduce(reduce_out, reduce_in, 5, MPI_INT, MPI_SUM, 2, MPI_COMM_WORLD);
  MPI_Reduce_scatter_block(scatter_out, scatter_in, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){3}, (int[]){1}, 0, &ring);
  MPI_Neighbor_alltoall(near_out, 1, MPI_INT, near_in, 1, MPI_INT, ring);
  return MPI_Finalize();
}

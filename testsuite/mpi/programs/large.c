// The calls that are new in MPI 4, on two ranks.
#include <mpi.h>

#define WORLD MPI_COMM_WORLD
int out[10], in[20], swap_out[3], swap_in[3], replaced[4], parts[12], dealt[3], hand[2];
int exposed[4], put[4], saved[6];

int main(int argc, char **argv) {
  int rank, arrived = 0;
  MPI_Request request;
  MPI_Win window;
  MPI_File file;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  int other = 1 - rank;
  MPI_Irecv_c(in, 20, MPI_INT, other, 0, WORLD, &request);
  MPI_Send_c(out, 10, MPI_INT, other, 0, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Isendrecv(swap_out, 3, MPI_INT, other, 1, swap_in, 3, MPI_INT, other, 1, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Isendrecv_replace_c(replaced, 4, MPI_INT, other, 2, other, 2, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Scatterv_c(dealt, (MPI_Count[]){1, 2}, (MPI_Aint[]){0, 1}, MPI_INT, hand, rank + 1, MPI_INT, 0,
                 WORLD);

  if (rank == 0) MPI_Psend_init(parts, 3, 4, MPI_INT, 1, 3, WORLD, MPI_INFO_NULL, &request);
  if (rank == 1) MPI_Precv_init(parts, 3, 4, MPI_INT, 0, 3, WORLD, MPI_INFO_NULL, &request);
  for (int round = 0; round < 2; round++, arrived = 0) {
    MPI_Start(&request);
    if (rank == 0) MPI_Pready_range(0, 2, request);
    while (rank == 1 && !arrived) MPI_Parrived(request, 0, &arrived);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);

  MPI_Win_create_c(exposed, sizeof exposed, 1, MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put_c(put, 4, MPI_INT, other, 0, 4, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_File_open(WORLD, "state.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_c(file, rank * sizeof saved, saved, 6, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  return MPI_Finalize();
}

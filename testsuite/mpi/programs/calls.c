// Three ranks use each family of calls on an array of its own. jobs.sh has the bytes.
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD
enum { N = 10, MANY = 12 };
static int rank, next, previous;
static int ring[N], roomy[4 * N], lasting[N], many[MANY], matched[N], never[N], column[N * N];
static int announced[N], in_place[N], mine[3], gathered[6], dealt[3 * N], hand[N], swapped[3 * N];
static int later[N], backwards[N], exposed[N], put[N], got[N], saved[N], loaded[4 * N], across[N];

static void post(MPI_Request *request) {
  MPI_Irecv(roomy, 4 * N, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, request);
}

static void point_to_point(void) {
  MPI_Request requests[2 * MANY];
  MPI_Message match;
  int done = 0, index, indices[2 * MANY];
  post(requests);
  MPI_Send(ring, N, MPI_INT, next, 1, WORLD);
  MPI_Send(ring, N, MPI_INT, MPI_PROC_NULL, 1, WORLD);
  while (!done) MPI_Test(requests, &done, MPI_STATUS_IGNORE);

  MPI_Recv_init(lasting, 5, MPI_INT, previous, 2, WORLD, &requests[0]);
  MPI_Send_init(lasting + 5, 5, MPI_INT, next, 2, WORLD, &requests[1]);
  for (int round = 0; round < 3; round++) {
    MPI_Startall(2, requests);
    for (int i = 0; i < 3; i++) MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  }
  for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);

  for (int i = 0; i < MANY; i++) {
    MPI_Irecv(many + i, 1, MPI_INT, previous, 3, WORLD, &requests[i]);
    MPI_Isend(&rank, 1, MPI_INT, next, 3, WORLD, &requests[MANY + i]);
  }
  while (done != MPI_UNDEFINED) MPI_Waitsome(2 * MANY, requests, &done, indices, MPI_STATUSES_IGNORE);

  MPI_Isend(matched, 2, MPI_INT, next, 4, WORLD, requests);
  MPI_Mprobe(previous, 4, WORLD, &match, MPI_STATUS_IGNORE);
  MPI_Mrecv(matched + 2, 8, MPI_INT, &match, MPI_STATUS_IGNORE);
  MPI_Irecv(never, N, MPI_INT, previous, 5, WORLD, &requests[1]);
  MPI_Cancel(&requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  MPI_Datatype strided;
  MPI_Type_vector(N, 1, N, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Sendrecv_replace(column, 1, strided, next, 6, previous, 6, WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&strided);
}

static void collectives(void) {
  MPI_Request request;
  MPI_Bcast(announced, N, MPI_INT, 1, WORLD);
  MPI_Allreduce(MPI_IN_PLACE, in_place, N, MPI_INT, MPI_SUM, WORLD);
  MPI_Gatherv(mine, rank + 1, MPI_INT, gathered, (int[]){1, 2, 3}, (int[]){0, 1, 3}, MPI_INT, 0, WORLD);
  MPI_Scatter(dealt, N, MPI_INT, hand, N, MPI_INT, 2, WORLD);
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, swapped, N, MPI_INT, WORLD);
  MPI_Ibcast(later, N, MPI_INT, 0, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void communicators(void) {
  MPI_Comm reversed, side, bridge;
  MPI_Comm_split(WORLD, 0, -rank, &reversed);
  MPI_Comm_set_name(reversed, "reversed");
  if (rank == 0) MPI_Send(backwards, N, MPI_INT, 0, 0, reversed);
  if (rank == 2) MPI_Recv(backwards, N, MPI_INT, MPI_ANY_SOURCE, 0, reversed, MPI_STATUS_IGNORE);
  MPI_Comm_free(&reversed);
  MPI_Comm_split(WORLD, rank == 2, 0, &side);
  MPI_Intercomm_create(side, 0, WORLD, rank == 2 ? 0 : 2, 7, &bridge);
  MPI_Bcast(across, N, MPI_INT, rank == 2 ? 0 : rank ? MPI_PROC_NULL : MPI_ROOT, bridge);
}

static void one_sided(void) {
  MPI_Win window;
  MPI_Win_create(exposed, sizeof exposed, sizeof *exposed, MPI_INFO_NULL, WORLD, &window);
  MPI_Win_set_name(window, "shop window");
  MPI_Win_fence(0, window);
  MPI_Put(put, 4, MPI_INT, next, 0, 4, MPI_INT, window);
  MPI_Get(got, 6, MPI_INT, next, 4, 6, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

static void files(void) {
  MPI_File file;
  MPI_File_open(WORLD, "state.bin", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, rank * sizeof saved, saved, N, MPI_INT, MPI_STATUS_IGNORE);
  MPI_Barrier(WORLD);
  MPI_File_read_at(file, 0, loaded, 4 * N, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

int main(int argc, char **argv) {
  int provided, threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(WORLD, &rank);
  next = (rank + 1) % 3, previous = (rank + 2) % 3;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  {
    threads++;
#pragma omp master
    point_to_point();
  }
  collectives();
  communicators();
  one_sided();
  files();
  if (rank == 0) printf("%d %d\n", many[MANY - 1], threads);
  MPI_Finalize();
  return 0;
}

// Arrays that MPI allocates, on two ranks.
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD
enum { N = 1000 };

static void fill(int *values, int count) {
  for (int i = 0; i < count; i++) values[i] = 1;
  MPI_Bcast(values, 1, MPI_INT, 0, WORLD);
}

static int *pin(int count) {
  int *block;
  MPI_Alloc_mem(count * sizeof *block, MPI_INFO_NULL, &block);
  return block;
}

int main(int argc, char **argv) {
  int rank, unit, sum = 0, *tiny, *exposed, *mine, *theirs, *table;
  MPI_Aint size;
  MPI_Win window, shared;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Alloc_mem(10 * sizeof *tiny, MPI_INFO_NULL, &tiny);
  fill(tiny, 10);
  for (int round = 0; round < 2; round++) {
    int *left = pin(N);
    int *right = pin(100 * N);
    fill(left, N);
    fill(right, 100 * N);
    MPI_Free_mem(left);
    MPI_Free_mem(right);
    MPI_Win_allocate(2 * N * sizeof *exposed, 1, MPI_INFO_NULL, WORLD, &exposed, &window);
    fill(exposed, 2 * N);
    MPI_Win_free(&window);
  }
  MPI_Win_allocate_shared(30 * N * sizeof *mine, 1, MPI_INFO_NULL, WORLD, &mine, &shared);
  fill(mine, 30 * N);
  MPI_Barrier(WORLD);
  for (int round = 0; round < 2; round++) {
    MPI_Win_shared_query(shared, 1 - rank, &size, &unit, &theirs);
    for (int i = 0; i < N; i++) sum += theirs[i];
  }
  MPI_Win_allocate_shared(rank ? 0 : N * sizeof *table, 1, MPI_INFO_NULL, WORLD, &table, &window);
  if (rank) MPI_Win_shared_query(window, 0, &size, &unit, &table);
  if (!rank) table[0] = 1;
  MPI_Barrier(WORLD);
  sum += table[0];
  MPI_Win_free(&window);
  if (rank == 0) printf("%d\n", sum);
  MPI_Win_free(&shared);
  MPI_Free_mem(tiny);
  return MPI_Finalize();
}

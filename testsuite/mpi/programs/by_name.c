// Finds MPI's functions by name, in each of the three ways.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>

static int news[5];

int main(int argc, char **argv) {
  void *handles[] = {RTLD_DEFAULT, RTLD_NEXT, dlopen(0, RTLD_NOW)};
  ((__typeof__(&MPI_Init))dlsym(RTLD_DEFAULT, "MPI_Init"))(&argc, &argv);
  for (int i = 0; i < 3; i++)
    ((__typeof__(&MPI_Bcast))dlsym(handles[i], "MPI_Bcast"))(news, 5, MPI_INT, 0, MPI_COMM_WORLD);
  if (dlsym(RTLD_DEFAULT, "MPI_Finalize") != (void *)MPI_Finalize || dlerror()) return 1;
  return MPI_Finalize();
}

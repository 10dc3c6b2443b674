// The C part of calls.F90.
#include <mpi.h>

static int in_c[5];

void from_c(void) { MPI_Bcast(in_c, 5, MPI_INT, 0, MPI_COMM_WORLD); }

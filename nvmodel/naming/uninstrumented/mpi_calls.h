/* Where a statement puts the memory that MPI allocates in it. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_MPI_CALLS_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_MPI_CALLS_H

#include "nvmodel/naming/uninstrumented/call.h"
#include "nvmodel/source/statements.h"

/* Goes nowhere if the statement at `near` calls none of MPI's allocators. In Fortran it is the
 * array that the address is then given to. */
struct destination destination_of_mpi_call(const struct call *call, int near);

#endif

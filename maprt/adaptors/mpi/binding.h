/* All that the rest of the runtime knows of MPI. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_BINDING_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_BINDING_H

#include "maprt/os/system.h"

/* Sends the MPI calls of new modules to the wrappers, if an MPI that we know is loaded. */
void mpi_bind_modules(void);
/* The way through a wrapper to the MPI function that `dlsym` finds; null if there is none. */
void *mpi_answer_dlsym(void *handle, const char *name);

/* Where the calling thread is. Memory that MPI allocates is not the program's, and neither are the
 * threads that it creates as it starts. */
enum mpi_place { OUTSIDE_MPI, INSIDE_MPI, STARTING_MPI };
extern HIDDEN _Thread_local enum mpi_place mpi_place __attribute__((tls_model("initial-exec")));

#endif

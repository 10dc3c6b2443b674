/* What the loader's adaptor calls of MPI's. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_BINDING_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_BINDING_H

/* Sends the MPI calls of new modules to the wrappers, if an MPI that we know is loaded. */
void mpi_bind_modules(void);
/* The way through a wrapper to the MPI function that `dlsym` finds; null if there is none. */
void *mpi_answer_dlsym(void *handle, const char *name);

#endif

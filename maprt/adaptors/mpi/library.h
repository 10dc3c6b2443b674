/* The MPI library that is loaded, and the wrappers that fit it. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_LIBRARY_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_LIBRARY_H

#include "maprt/os/system.h"

struct wrapper {
  const char *name; /* without `MPI_` */
  void *function;
};

/* Looks for it among the loaded modules, until it is found. */
bool library_is_loaded(void);
/* Whether this path, or name of a needed library, is the library's. */
bool library_is_named(const char *path);
/* Null if the function has none, or no library has been found. */
void *library_wrapper(const char *function);

/* A function or an object as the library itself sees it. */
void *library_find(const char *name);

#endif

/* Lets a file be compiled once for each MPI, whose name is in ABI, and be linked with none. */
#ifndef PARLANCE_MAPRT_MPI_ABI_H
#define PARLANCE_MAPRT_MPI_ABI_H

#include "maprt/interpose.h"
#include "maprt/mpi/library.h"

#include <mpi.h>

#ifdef OPEN_MPI /* Its constants are the addresses of objects in the library. */
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)FOUND_BY(library_find, global))
#endif

/* Ends the declaration of a function that exists once for each MPI. */
#define PER_ABI(name) __asm__(ABI "_" #name)

/* The program's call goes on through any other tool, and our own calls go past it. */
#define ONWARD(name) FOUND_BY(library_find_next, MPI_##name)
#define PMPI(name) FOUND_BY(library_find, PMPI_##name)

/* Begins the definition of a wrapper. */
#define WRAPPER(name, ...)                                                                         \
  static int wrap_##name(__VA_ARGS__);                                                             \
  static struct wrapper entry_##name                                                               \
      __attribute__((used, section("wrappers_" ABI))) = {"MPI_" #name, (void *)wrap_##name};       \
  static int wrap_##name(__VA_ARGS__)

#endif

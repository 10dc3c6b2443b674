/* Lets a file be compiled once for each MPI, whose name is in ABI, and be linked with none.
 * With LARGE_COUNTS, it wraps the forms of its calls that end in `_c` instead. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_ABI_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_ABI_H

#include "maprt/adaptors/mpi/library.h"
#include "maprt/binding/binding.h"
#include "maprt/binding/interpose.h"

#include <mpi.h>

#ifdef OPEN_MPI /* Its constants are the addresses of objects in the library. */
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)FOUND_BY(library_find, global))
#endif

/* Ends the declaration of a function that exists once for each MPI. */
#define PER_ABI(name) SYMBOL_NAMED(ABI "_" #name)

#ifdef LARGE_COUNTS
typedef MPI_Count count_type;
typedef MPI_Aint offset_type;
#define FUNCTION(name) MPI_##name##_c
#define SUFFIX "_c"
#else
typedef int count_type;
typedef int offset_type;
#define FUNCTION(name) MPI_##name
#define SUFFIX ""
#endif

/* The function that the wrapper's caller would have reached, which may be another tool's. A wrapper
 * asks for it first. Our own calls go past any tool. */
#define ONWARD(name) ((__typeof__(&FUNCTION(name)))PEEK(binding_called->next))
#define PMPI(name) FOUND_BY(library_find, PMPI_##name)

/* Begins the definition of a wrapper. */
#define WRAPPER(name, ...)                                                                         \
  static int wrap_##name(__VA_ARGS__);                                                             \
  static struct wrapper entry_##name                                                               \
      __attribute__((used, section("wrappers_" ABI))) = {#name SUFFIX, (void *)wrap_##name};       \
  static int wrap_##name(__VA_ARGS__)

#endif

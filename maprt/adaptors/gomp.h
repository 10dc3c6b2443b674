/* Finds the real entry points of GCC's OpenMP interface. */
#ifndef PARLANCE_MAPRT_ADAPTORS_GOMP_H
#define PARLANCE_MAPRT_ADAPTORS_GOMP_H

#include "maprt/interpose.h"

#define GOMP(name) FOUND_BY(gomp_find, name)

/* The first ends the program if there is none. */
void *gomp_find(const char *name);
void *gomp_find_optional(const char *name);
/* False where LLVM's runtime serves this interface, since it reports through OMPT. */
bool gomp_is_watched(void);

#endif

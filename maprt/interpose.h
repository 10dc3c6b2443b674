/* Stands in for functions of other libraries, and finds the real ones. */
#ifndef PARLANCE_MAPRT_INTERPOSE_H
#define PARLANCE_MAPRT_INTERPOSE_H

#include "maprt/system.h"

#define EXPORTED __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

/* The function `name` as `find` finds it, which is asked once for each use of the macro. */
#define FOUND_BY(find, name)                                                                       \
  __extension__({                                                                                  \
    static void *found;                                                                            \
    if (UNLIKELY(!LOAD(found))) STORE(found, find(#name));                                         \
    (__typeof__(&(name)))found;                                                                    \
  })

/* The definition that ours hides. */
#define NEXT(name) FOUND_BY(interpose_find_next, name)

void *interpose_find_next(const char *name);

#endif

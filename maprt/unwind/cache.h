/* The return addresses that a walk up the stack met, and where. While they are all still in their
 * places, another walk would end the same way. */
#ifndef PARLANCE_MAPRT_UNWIND_CACHE_H
#define PARLANCE_MAPRT_UNWIND_CACHE_H

#include "maprt/thread/thread.h"

enum { CACHED_STEPS = 18, CACHE_SET_BITS = 6, CACHE_WAYS = 4 };

struct cached_walk {
  uintptr_t start; /* the stack pointer; zero if the entry is not in use */
  uint64_t key;
  uint32_t result;
  uint32_t count;
  struct {
    const uintptr_t *place;
    uintptr_t address;
  } steps[CACHED_STEPS];
};

struct unwind_cache {
  uint32_t turn;
  struct cached_walk sets[1 << CACHE_SET_BITS][CACHE_WAYS];
};

THREAD_STATE(struct unwind_cache, unwind_cache)

#endif

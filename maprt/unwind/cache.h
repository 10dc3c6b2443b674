/* The return addresses that a walk up the stack met, and where. While they are all still in their
 * places, another walk would end the same way. */
#ifndef PARLANCE_MAPRT_UNWIND_CACHE_H
#define PARLANCE_MAPRT_UNWIND_CACHE_H

#include <stdint.h>

enum { TRAIL_STEPS = 18, TRAIL_SET_BITS = 6, TRAIL_WAYS = 4 };

struct stack_trail {
  uintptr_t start; /* the stack pointer; zero if the entry is not in use */
  uint64_t key;
  uint32_t result;
  uint32_t count;
  struct {
    const uintptr_t *place;
    uintptr_t address;
  } steps[TRAIL_STEPS];
};

struct stack_trails {
  uint32_t turn;
  struct stack_trail sets[1 << TRAIL_SET_BITS][TRAIL_WAYS];
};

#endif

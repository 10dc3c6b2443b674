/* The table of timed blocks. A block whose slot is taken over goes untimed. */
#include "maprt/memory/lifetimes.h"

#include "maprt/memory/contexts.h"

uintptr_t timed_blocks[1 << LIFE_BITS];
static uint64_t births[1 << LIFE_BITS];

void lifetime_start_timing(uintptr_t block) {
  size_t slot = life_slot(block);
  STORE(timed_blocks[slot], block);
  STORE(births[slot], system_time(CLOCK_MONOTONIC));
}

void lifetime_stop_timing(uintptr_t block, uint32_t context) {
  size_t slot = life_slot(block);
  uint64_t birth = LOAD(births[slot]);
  if (REPLACE(timed_blocks[slot], &block, 0) && birth >= segment->start_time)
    context_add_life(context, system_time(CLOCK_MONOTONIC) - birth);
}

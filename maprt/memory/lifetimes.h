/* Times the lives of a sample of the blocks. */
#ifndef PARLANCE_MAPRT_MEMORY_LIFETIMES_H
#define PARLANCE_MAPRT_MEMORY_LIFETIMES_H

#include "maprt/thread/thread.h"

enum { LIFE_BITS = 10 };

/* The blocks being timed, by a hash of their address. */
extern HIDDEN uintptr_t timed_blocks[1 << LIFE_BITS];

THREAD_STATE(uint32_t, untimed_blocks)

void lifetime_start_timing(uintptr_t block);
void lifetime_stop_timing(uintptr_t block, uint32_t context);

static FAST_PATH size_t life_slot(uintptr_t block) { return hash_index(block, LIFE_BITS); }

/* A context's first blocks are all timed. The period is prime, so as to keep out of step with a
 * loop that allocates in several contexts. */
static FAST_PATH void life_begin(struct thread *thread, uintptr_t block, bool is_early) {
  enum { PERIOD = 1021 };
  if (LIKELY(++*untimed_blocks_of(thread) < PERIOD && !is_early)) return;
  *untimed_blocks_of(thread) = 0;
  lifetime_start_timing(block);
}

static FAST_PATH void life_end(uintptr_t block, uint32_t context) {
  if (UNLIKELY(LOAD(timed_blocks[life_slot(block)]) == block)) lifetime_stop_timing(block, context);
}

#endif

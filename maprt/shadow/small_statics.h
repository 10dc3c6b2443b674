/* Small static arrays, which lie too close together for the shadow's cells. */
#ifndef PARLANCE_MAPRT_SHADOW_SMALL_STATICS_H
#define PARLANCE_MAPRT_SHADOW_SMALL_STATICS_H

#include "maprt/os/system.h"

bool slivers_add(uintptr_t begin, uintptr_t end, uint32_t owner);
/* The lowest that meets the range, or null. */
const struct sliver *slivers_first(uintptr_t begin, uintptr_t end);
void slivers_erase(uintptr_t begin, uintptr_t end);

enum { SLIVER_BUCKET_BITS = 13 };

/* There is one for each cache line that an array meets. */
struct sliver {
  uintptr_t begin;
  uint32_t size; /* zero once erased */
  uint32_t owner;
  struct sliver *next;
};

extern HIDDEN struct sliver *sliver_buckets[1 << SLIVER_BUCKET_BITS];

static FAST_PATH struct sliver **sliver_bucket(uintptr_t address) {
  return &sliver_buckets[address / CACHE_LINE % (1 << SLIVER_BUCKET_BITS)];
}

static FAST_PATH const struct sliver *sliver_at(uintptr_t address) {
  for (const struct sliver *sliver = LOAD(*sliver_bucket(address)); sliver; sliver = sliver->next)
    if (address - PEEK(sliver->begin) < PEEK(sliver->size)) return sliver;
  return NULL;
}

static FAST_PATH uint32_t slivers_find(uintptr_t address) {
  const struct sliver *sliver = sliver_at(address);
  return sliver ? PEEK(sliver->owner) : 0;
}

#endif

/* Small static arrays, which lie too close together for the shadow's cells. */
#ifndef PARLANCE_MAPRT_SHADOW_SMALL_STATICS_H
#define PARLANCE_MAPRT_SHADOW_SMALL_STATICS_H

#include "maprt/os/system.h"

bool small_statics_add(uintptr_t begin, uintptr_t end, uint32_t owner);
/* The lowest that meets the range, or null. */
const struct small_static *small_statics_first(uintptr_t begin, uintptr_t end);
void small_statics_erase(uintptr_t begin, uintptr_t end);

enum { SMALL_STATIC_BUCKET_BITS = 13 };

/* There is one for each cache line that an array meets. */
struct small_static {
  uintptr_t begin;
  uint32_t size; /* zero once erased */
  uint32_t owner;
  struct small_static *next;
};

extern HIDDEN struct small_static *small_static_buckets[1 << SMALL_STATIC_BUCKET_BITS];

static FAST_PATH struct small_static **small_static_bucket(uintptr_t address) {
  return &small_static_buckets[address / CACHE_LINE % (1 << SMALL_STATIC_BUCKET_BITS)];
}

static FAST_PATH const struct small_static *small_static_at(uintptr_t address) {
  for (const struct small_static *array = LOAD(*small_static_bucket(address)); array;
       array = array->next)
    if (address - PEEK(array->begin) < PEEK(array->size)) return array;
  return NULL;
}

static FAST_PATH uint32_t small_statics_find(uintptr_t address) {
  const struct small_static *array = small_static_at(address);
  return array ? PEEK(array->owner) : 0;
}

#endif

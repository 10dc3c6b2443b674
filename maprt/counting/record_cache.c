/* Fills and empties a thread's cache of records. */
#include "maprt/counting/record_cache.h"

enum { PER_PAGE = SYSTEM_PAGE / sizeof(void *) };

static void put(struct record_cache *record_cache, uint32_t index, struct segment_record *record) {
  record_cache->used_pages |= 1U << index / PER_PAGE;
  record_cache->by_key[index] = record;
}

void record_cache_add(struct record_cache *record_cache, struct segment_record *record) {
  uint32_t index = cache_key_index(record->node, (uint32_t)record->count.slot, record->context);
  if (record_cache->by_key[index])
    put(record_cache, index ^ CACHED_KEYS / 2, record_cache->by_key[index]);
  put(record_cache, index, record);
}

/* Most of many threads have used few pages, and the others should stay untouched. */
void record_cache_clear(struct record_cache *record_cache) {
  if (!record_cache->used_pages) return;
  for (int i = 0; i < ALL_ENTRIES; i++)
    if (record_cache->entries[i].key) record_cache->entries[i].key = 0;
  for (unsigned page = 0; page < CACHED_KEYS / PER_PAGE; page++)
    for (unsigned i = 0; record_cache->used_pages >> page & 1 && i < PER_PAGE; i++)
      record_cache->by_key[page * PER_PAGE + i] = NULL;
  record_cache->used_pages = 0;
}

/* A thread's caches in front of its index of records, for counts only. They hold no address,
 * so they stay true until the thread gets new records. */
#ifndef PARLANCE_MAPRT_COUNTING_RECORD_CACHE_H
#define PARLANCE_MAPRT_COUNTING_RECORD_CACHE_H

#include "maprt/thread/thread.h"

enum { CACHED_KEY_BITS = 14, CACHED_KEYS = 1 << CACHED_KEY_BITS, CACHE_ENTRIES = 4096 };
/* A request runs on past the last entry. */
enum { ALL_ENTRIES = CACHE_ENTRIES + __parlance_max_tallies };
/* An entry's array is a context, or this plus the slot that declares it on the thread's stack. */
enum { ENTRY_ON_STACK = 1 << 22, ENTRY_SLOT_SHIFT = 23, ENTRY_NODE_SHIFT = 45 };

/* What a slot last met under a node. The entries of one request are
 * neighbours, whatever arrays it meets. */
struct cache_entry {
  uint64_t key;    /* zero, or `entry_key` plus the array */
  uint32_t record; /* its offset in the segment */
  uint32_t index;  /* among the stack's arrays */
};

struct record_cache {
  uint32_t used_pages; /* of `by_key` */
  _Alignas(CACHE_LINE) struct cache_entry entries[ALL_ENTRIES];
  /* For slots that meet several arrays. A key has two places, half the table apart. */
  struct segment_record *by_key[CACHED_KEYS];
};

THREAD_STATE(struct record_cache, record_cache)

void record_cache_add(struct record_cache *record_cache, struct segment_record *record);
void record_cache_clear(struct record_cache *record_cache);

/* As they lie in a record. */
static FAST_PATH uint64_t node_and_context(uint32_t node, uint32_t context) {
  return node | (uint64_t)context << 32;
}

static FAST_PATH bool record_is_for(const struct segment_record *record, uint64_t key,
                                    uint64_t slot) {
  typedef uint64_t two_fields __attribute__((may_alias, aligned(sizeof(uint32_t))));
  _Static_assert(offsetof(struct segment_record, context) ==
                     offsetof(struct segment_record, node) + sizeof(uint32_t),
                 "node and context are read as one");
  return record && *(const two_fields *)&record->node == key && record->count.slot == slot;
}

static FAST_PATH uint32_t cache_entry_index(uint32_t node, uint32_t slot) {
  return (node * 2531 + slot) % CACHE_ENTRIES;
}

static FAST_PATH uint64_t entry_key(uint32_t node, uint32_t slot) {
  return (uint64_t)node << ENTRY_NODE_SHIFT | (uint64_t)slot << ENTRY_SLOT_SHIFT;
}

static FAST_PATH uint32_t cache_key_index(uint32_t node, uint32_t slot, uint32_t context) {
  return (node * 10125 + context * 6787 + slot) % CACHED_KEYS;
}

/* Null if it is not at hand. */
static FAST_PATH struct segment_record *record_cache_find(const struct record_cache *record_cache,
                                                          uint32_t node, uint32_t slot,
                                                          uint32_t context) {
  uint32_t index = cache_key_index(node, slot, context);
  uint64_t key = node_and_context(node, context);
  struct segment_record *record = record_cache->by_key[index];
  if (LIKELY(record_is_for(record, key, slot))) return record;
  record = record_cache->by_key[index ^ CACHED_KEYS / 2];
  return record_is_for(record, key, slot) ? record : NULL;
}

#endif

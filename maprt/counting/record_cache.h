/* A thread's caches in front of its index of records, for counts only. They hold no address,
 * so they stay true until the thread gets new records. */
#ifndef PARLANCE_MAPRT_COUNTING_RECORD_CACHE_H
#define PARLANCE_MAPRT_COUNTING_RECORD_CACHE_H

#include "format/probes.h"
#include "maprt/segment/segment.h"

enum { SHORTCUT_BITS = 14, SHORTCUTS = 1 << SHORTCUT_BITS, PLACES = 4096 };
/* A request runs on past the last place. */
enum { ALL_PLACES = PLACES + __parlance_max_tallies };
/* A place's array is a context, or this plus the slot that declares it on the thread's stack. */
enum { PLACE_ON_STACK = 1 << 22, PLACE_SLOT_SHIFT = 23, PLACE_NODE_SHIFT = 45 };

/* What was last met at a place, which is a node and a slot. The places of one request are
 * neighbours, whatever arrays it meets. */
struct place {
  uint64_t key;    /* zero, or `place_key` plus the array */
  uint32_t record; /* its offset in the segment */
  uint32_t index;  /* among the stack's arrays */
};

struct shortcuts {
  uint32_t used_pages; /* of `by_key` */
  _Alignas(CACHE_LINE) struct place places[ALL_PLACES];
  /* For places that meet several arrays. A key has two entries, half the table apart. */
  struct segment_record *by_key[SHORTCUTS];
};

void shortcuts_add(struct shortcuts *shortcuts, struct segment_record *record);
void shortcuts_clear(struct shortcuts *shortcuts);

/* As they lie in a record. */
static FAST_PATH uint64_t node_and_context(uint32_t node, uint32_t context) {
  return node | (uint64_t)context << 32;
}

static FAST_PATH bool shortcut_leads_to(const struct segment_record *record, uint64_t key,
                                        uint64_t slot) {
  typedef uint64_t two_fields __attribute__((may_alias, aligned(sizeof(uint32_t))));
  _Static_assert(offsetof(struct segment_record, context) ==
                     offsetof(struct segment_record, node) + sizeof(uint32_t),
                 "node and context are read as one");
  return record && *(const two_fields *)&record->node == key && record->where == slot;
}

static FAST_PATH uint32_t shortcut_place(uint32_t node, uint32_t slot) {
  return (node * 2531 + slot) % PLACES;
}

static FAST_PATH uint64_t place_key(uint32_t node, uint32_t slot) {
  return (uint64_t)node << PLACE_NODE_SHIFT | (uint64_t)slot << PLACE_SLOT_SHIFT;
}

static FAST_PATH uint32_t shortcut_index(uint32_t node, uint32_t slot, uint32_t context) {
  return (node * 10125 + context * 6787 + slot) % SHORTCUTS;
}

/* Null if it is not at hand. */
static FAST_PATH struct segment_record *
shortcuts_find(const struct shortcuts *shortcuts, uint32_t node, uint32_t slot, uint32_t context) {
  uint32_t index = shortcut_index(node, slot, context);
  uint64_t key = node_and_context(node, context);
  struct segment_record *record = shortcuts->by_key[index];
  if (LIKELY(shortcut_leads_to(record, key, slot))) return record;
  record = shortcuts->by_key[index ^ SHORTCUTS / 2];
  return shortcut_leads_to(record, key, slot) ? record : NULL;
}

#endif

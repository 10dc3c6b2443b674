/* A thread's caches in front of its index of records, for counts only. An entry is one word, and is
 * checked against the record's own key. So none goes stale, nor is any left half written. */
#ifndef PARLANCE_MAPRT_SHORTCUTS_H
#define PARLANCE_MAPRT_SHORTCUTS_H

#include "maprt/segment.h"

enum { SHORTCUT_BITS = 13, SHORTCUTS = 1 << SHORTCUT_BITS, PLACES = 2048 };

struct shortcuts {
  uint32_t used_pages; /* of `by_key` */
  /* By place, which is a node and a gate: the latest record, and the latest of the stack's arrays.
   * The places of one request are neighbours, whatever arrays it meets. */
  uint8_t stack_slots[PLACES];
  struct segment_record *by_place[PLACES];
  /* A key has two entries, half the table apart. */
  struct segment_record *by_key[SHORTCUTS];
};

void shortcuts_add(struct shortcuts *shortcuts, struct segment_record *record);
void shortcuts_clear(struct shortcuts *shortcuts);

/* As they lie in a record. */
static FAST_PATH uint64_t node_and_context(uint32_t node, uint32_t context) {
  return node | (uint64_t)context << 32;
}

static FAST_PATH bool shortcut_leads_to(const struct segment_record *record, uint64_t key,
                                        uint64_t gate) {
  typedef uint64_t two_fields __attribute__((may_alias, aligned(sizeof(uint32_t))));
  _Static_assert(offsetof(struct segment_record, context) ==
                     offsetof(struct segment_record, node) + sizeof(uint32_t),
                 "node and context are read as one");
  return record && *(const two_fields *)&record->node == key && record->where == gate;
}

static FAST_PATH uint32_t shortcut_place(uint32_t node, uint32_t gate) {
  return (node * 1265 + gate) % PLACES;
}

static FAST_PATH uint32_t shortcut_index(uint32_t node, uint32_t gate, uint32_t context) {
  return (node * 5063 + context * 3391 + gate) % SHORTCUTS;
}

/* Null if it is not at hand. */
static FAST_PATH struct segment_record *
shortcuts_find(const struct shortcuts *shortcuts, uint32_t node, uint32_t gate, uint32_t context) {
  uint32_t index = shortcut_index(node, gate, context);
  uint64_t key = node_and_context(node, context);
  struct segment_record *record = shortcuts->by_key[index];
  if (LIKELY(shortcut_leads_to(record, key, gate))) return record;
  record = shortcuts->by_key[index ^ SHORTCUTS / 2];
  return shortcut_leads_to(record, key, gate) ? record : NULL;
}

#endif

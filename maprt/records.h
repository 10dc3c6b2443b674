/* One thread's records: the costs are in the segment, the index over them in private memory. */
#ifndef PARLANCE_MAPRT_RECORDS_H
#define PARLANCE_MAPRT_RECORDS_H

#include "maprt/segment.h"

enum { RECORDS_FIRST_SLOTS = 128, RECENT_COUNTS = 1024 };

/* The index is spread over more pages than the processor keeps track of, so counts go through a
 * small cache in front of it, where the gates of one request are neighbours. */
struct recent_count {
  uint64_t key;
  struct segment_record *record;
};

struct records {
  struct segment_record **slots;
  uint32_t mask;
  uint32_t count;
  struct series series;
  struct segment_record *first_slots[RECORDS_FIRST_SLOTS];
  struct recent_count recent[RECENT_COUNTS];
};

/* Empties the index, which must be zeroed or in use. */
void records_begin(struct records *records, uint32_t thread);
/* Null, with the loss counted, if there is no room. */
struct segment_record *records_create(struct records *records, const struct segment_record *key);

static FAST_PATH uint32_t record_hash(const struct segment_record *key) {
  uint64_t others = key->node ^ (uint64_t)key->cause_node << 9 ^ (uint64_t)key->context << 18;
  /* A request's gates are consecutive, so that its slots tend to share cache lines. */
  if (key->kind == RECORD_COUNT) return (uint32_t)((scatter(others) >> 40) + key->where);
  return (uint32_t)(scatter((scatter(others) ^ key->where) + ((uint64_t)key->object << 32)) >> 40);
}

static FAST_PATH bool record_has_key(const struct segment_record *record,
                                     const struct segment_record *key) {
  return record->where == key->where && record->node == key->node &&
         record->context == key->context && record->kind == key->kind &&
         (key->kind == RECORD_COUNT ||
          (record->detail == key->detail && record->cause_node == key->cause_node &&
           record->object == key->object));
}

/* Null if there is none yet. */
static FAST_PATH struct segment_record *records_look_up(const struct records *records,
                                                        const struct segment_record *wanted) {
  struct segment_record *record;
  uint32_t slot = record_hash(wanted);
  while ((record = records->slots[slot & records->mask]) && !record_has_key(record, wanted)) slot++;
  return record;
}

/* Null if there is no room. */
static FAST_PATH struct segment_record *records_find(struct records *records,
                                                     struct segment_record wanted) {
  struct segment_record *record = records_look_up(records, &wanted);
  if (LIKELY(record)) return record;
  struct segment_record key = wanted; /* keeps `wanted` in registers on the fast path */
  return records_create(records, &key);
}

/* Adds one event of `cost.amount` to the record with the same key. */
static FAST_PATH void records_add(struct records *records, struct segment_record cost) {
  struct segment_record *record = records_find(records, cost);
  if (!record) return;
  record->flags |= cost.flags;
  record->events++;
  record->amount += cost.amount;
}

/* The record of counts with this key, or null if there is no room. The records of one request
 * were mostly made one after the other, so the one after `previous` is tried first. What follows a
 * chunk's last record is zeroes or a header, and matches no key. */
static FAST_PATH struct segment_record *records_of_count(struct records *records,
                                                         struct segment_record *previous,
                                                         uint32_t node, uint32_t gate,
                                                         uint32_t context) {
  struct segment_record wanted = {RECORD_COUNT, .node = node, .context = context, .where = gate};
  if (previous && (uintptr_t)previous % SYSTEM_PAGE + 2 * sizeof *previous <= SYSTEM_PAGE &&
      record_has_key(previous + 1, &wanted))
    return previous + 1;
  struct recent_count *recent = &records->recent[((scatter(node) >> 48) + gate) % RECENT_COUNTS];
  uint64_t key = (uint64_t)node << 40 | (uint64_t)gate << 16 | context;
  if (LIKELY(recent->key == key)) return recent->record;
  *recent = (struct recent_count){key, records_find(records, wanted)};
  return recent->record;
}

#endif

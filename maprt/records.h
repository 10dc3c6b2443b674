/* One thread's records: the costs are in the segment, the index over them in private memory. */
#ifndef PARLANCE_MAPRT_RECORDS_H
#define PARLANCE_MAPRT_RECORDS_H

#include "maprt/segment.h"

enum { RECORDS_FIRST_SLOTS = 128 };

struct records {
  struct segment_record **slots;
  uint32_t mask;
  uint32_t count;
  struct series series;
  struct segment_record *first_slots[RECORDS_FIRST_SLOTS];
};

/* Empties the index, which must be zeroed or in use. */
void records_begin(struct records *records, uint32_t thread);
/* Null, with the loss counted, if there is no room. */
struct segment_record *records_create(struct records *records, const struct segment_record *key);

static FAST_PATH uint32_t record_hash(const struct segment_record *key) {
  uint64_t sets = scatter(key->node | (uint64_t)key->cause_node << 20) >> 40;
  /* A request's gates are consecutive, so its records' slots share a cache line or two. */
  uint64_t where = key->kind == RECORD_COUNT ? key->where : scatter(key->where) >> 40;
  return (uint32_t)(sets + (scatter(key->context) >> 40) + where * 3);
}

static FAST_PATH bool record_has_key(const struct segment_record *record,
                                     const struct segment_record *key) {
  return record->where == key->where && record->node == key->node &&
         record->context == key->context && record->kind == key->kind &&
         (key->kind != RECORD_WAIT ||
          (record->detail == key->detail && record->cause_node == key->cause_node));
}

/* Adds one event of `cost.amount` to the record with the same key. */
static FAST_PATH void records_add(struct records *records, struct segment_record cost) {
  struct segment_record *record;
  uint32_t slot = record_hash(&cost);
  while ((record = records->slots[slot & records->mask]) && !record_has_key(record, &cost)) slot++;
  if (UNLIKELY(!record)) {
    struct segment_record key = cost; /* keeps `cost` in registers on the fast path */
    record = records_create(records, &key);
    if (!record) return;
  }
  if (cost.flags) record->flags |= cost.flags;
  record->events++;
  record->amount += cost.amount;
}

#endif

/* One thread's records: the costs are in the segment, the index over them in private memory. */
#ifndef PARLANCE_MAPRT_SEGMENT_RECORDS_H
#define PARLANCE_MAPRT_SEGMENT_RECORDS_H

#include "format/records.h"
#include "maprt/segment/segment.h"

enum { RECORDS_FIRST_BUCKETS = 128, RECORDS_PER_RUN = 4 };

struct records {
  struct segment_record **buckets;
  uint32_t mask;
  uint32_t count;
  struct series series;
  struct segment_record *first_buckets[RECORDS_FIRST_BUCKETS];
};

/* Empties the index, which must be zeroed or in use. */
void records_begin(struct records *records, uint32_t thread);
/* Null, with the loss counted, if there is no room. */
struct segment_record *records_create(struct records *records, const struct segment_record *key);
/* As `records_find`, for a cost whose offset says which array in a symbol it belongs to. A record
 * keeps only its latest offset, so it is often ended and another begun: at first for each cost, and
 * then ever more rarely. */
struct segment_record *records_find_for_offset(struct records *records, struct segment_record key);

static FAST_PATH uint32_t record_hash(const struct segment_record *key) {
  uint64_t others = key->node ^ (uint64_t)key->cause_node << 9 ^ (uint64_t)key->context << 18;
  /* A request's slots are consecutive, so that its buckets tend to share cache lines. */
  if (key->kind == RECORD_COUNT) return (uint32_t)((hash_word(others) >> 40) + key->any.key);
  /* So are the bins that a sweep meets. */
  uint64_t rest = (uint64_t)key->object << 32 | (uint64_t)key->variant << 24;
  uint64_t line = hash_word((hash_word(others) ^ key->any.key / RECORDS_PER_RUN) + rest) >> 40;
  return (uint32_t)(line * RECORDS_PER_RUN + key->any.key % RECORDS_PER_RUN);
}

static FAST_PATH bool record_has_key(const struct segment_record *record,
                                     const struct segment_record *key) {
  return record->any.key == key->any.key && record->node == key->node &&
         record->context == key->context && record->kind == key->kind &&
         (key->kind == RECORD_COUNT ||
          (record->variant == key->variant && record->cause_node == key->cause_node &&
           record->object == key->object));
}

/* Null if there is none yet. */
static FAST_PATH struct segment_record *records_look_up(const struct records *records,
                                                        const struct segment_record *wanted) {
  struct segment_record *record;
  uint32_t bucket = record_hash(wanted);
  while ((record = records->buckets[bucket & records->mask]) && !record_has_key(record, wanted))
    bucket++;
  return record;
}

/* Null if there is no room. */
static FAST_PATH struct segment_record *records_find(struct records *records,
                                                     struct segment_record wanted) {
  struct segment_record *record = records_look_up(records, &wanted);
  if (LIKELY(record)) return record;
  /* Member by member, which keeps `wanted` in registers on the fast path, unions and all. */
  return records_create(records, &(struct segment_record){wanted.kind,
                                                          {wanted.variant},
                                                          wanted.flags,
                                                          wanted.node,
                                                          wanted.context,
                                                          wanted.cause_node,
                                                          {wanted.object},
                                                          .any.key = wanted.any.key});
}

/* Makes a record's span reach `time`, which is no earlier than those before it. */
static inline void span_extend(uint64_t *span, uint64_t time) {
  uint64_t since_start = time > segment->start_time ? time - segment->start_time : 0;
  uint64_t moment = (uint32_t)(since_start / SPAN_UNIT + 1), first = *span >> SPAN_BITS;
  *span = (first ? first : moment) << SPAN_BITS | moment;
}

/* Adds one event of `cost.any.amount` to the record with the same key. */
static FAST_PATH void records_add(struct records *records, struct segment_record cost) {
  struct segment_record *record = records_find(records, cost);
  if (!record) return;
  record->flags |= cost.flags;
  record->any.events++;
  record->any.amount += cost.any.amount;
}

#endif

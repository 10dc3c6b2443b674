/* One thread's records: the costs are in the segment, the index over them in private memory. */
#ifndef PARLANCE_MAPRT_SEGMENT_RECORDS_H
#define PARLANCE_MAPRT_SEGMENT_RECORDS_H

#include "format/records.h"
#include "maprt/segment/segment.h"

enum { RECORDS_FIRST_BUCKETS = 128, RECORDS_PER_RUN = 4 };

/* With the hash at hand, a search touches no record but the one that it wants. */
union bucket {
  struct {
    uint32_t hash;
    uint32_t offset; /* in the segment; zero if it is empty */
  };
  uint64_t bits;
};

/* Keys come in runs, so the next bucket is a poor second choice. Any odd step visits them all. */
enum { BUCKET_STEP = 41 };

struct records {
  union bucket *buckets;
  uint32_t mask;
  uint32_t count;
  struct series series;
  union bucket first_buckets[RECORDS_FIRST_BUCKETS];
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

static FAST_PATH struct segment_record *record_in(union bucket bucket) {
  return (struct segment_record *)((char *)segment + bucket.offset);
}

/* The record's, or else an empty one. */
static FAST_PATH union bucket *records_bucket(const struct records *records,
                                              const struct segment_record *wanted) {
  uint32_t hash = record_hash(wanted);
  for (uint32_t index = hash;; index += BUCKET_STEP) {
    union bucket *bucket = &records->buckets[index & records->mask];
    if (!bucket->offset || (bucket->hash == hash && record_has_key(record_in(*bucket), wanted)))
      return bucket;
  }
}

/* Null if there is none yet. */
static FAST_PATH struct segment_record *records_look_up(const struct records *records,
                                                        const struct segment_record *wanted) {
  const union bucket *bucket = records_bucket(records, wanted);
  return bucket->offset ? record_in(*bucket) : NULL;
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
                                                          {wanted.cause_node},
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

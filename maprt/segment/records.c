/* Creates records and grows their index. */
#include "maprt/segment/records.h"

enum { GROWTH = 2, SPARSENESS = 2, MAX_BUCKETS = 1 << 23, SINGLE_OFFSETS = 4096 };

static void release_buckets(const struct records *records, union bucket *buckets, uint32_t mask) {
  if (buckets && buckets != records->first_buckets)
    system_release(buckets, (mask + (size_t)1) * sizeof *buckets);
}

void records_begin(struct records *records, uint32_t thread) {
  release_buckets(records, records->buckets, records->mask);
  for (int i = 0; i < RECORDS_FIRST_BUCKETS; i++) records->first_buckets[i].bits = 0;
  records->buckets = records->first_buckets;
  records->mask = RECORDS_FIRST_BUCKETS - 1;
  records->count = 0;
  records->series.kind = CHUNK_RECORDS;
  records->series.entry_size = sizeof(struct segment_record);
  records->series.thread = thread;
  series_restart(&records->series);
}

static union bucket bucket_for(const struct segment_record *record) {
  return (union bucket){
      {record_hash(record), (uint32_t)((const char *)record - (const char *)segment)}};
}

static void place(union bucket *buckets, uint32_t mask, union bucket bucket) {
  uint32_t index = bucket.hash;
  while (buckets[index & mask].offset) index += BUCKET_STEP;
  POKE(buckets[index & mask].bits, bucket.bits);
}

static bool grow(struct records *records) {
  uint32_t size = (records->mask + 1) * GROWTH;
  union bucket *buckets = size <= MAX_BUCKETS ? system_reserve(size * sizeof *buckets) : NULL;
  if (!buckets) return false;
  for (uint32_t i = 0; i <= records->mask; i++)
    if (records->buckets[i].offset) place(buckets, size - 1, records->buckets[i]);
  /* In this order, the index is whole if a signal handler jumps out at any point. */
  union bucket *old = records->buckets;
  uint32_t old_mask = records->mask;
  STORE(records->buckets, buckets);
  STORE(records->mask, size - 1);
  release_buckets(records, old, old_mask);
  return true;
}

struct segment_record *records_create(struct records *records, const struct segment_record *key) {
  bool has_bucket = records->count < records->mask / SPARSENESS || grow(records);
  struct segment_record *record = has_bucket ? series_next(&records->series) : NULL;
  if (!record) {
    segment_count_loss(LOSS_RECORDS);
    return NULL;
  }
  *record = *key;
  record->any.events = record->any.amount = 0;
  series_commit(&records->series);
  place(records->buckets, records->mask, bucket_for(record));
  records->count++;
  return record;
}

struct segment_record *records_find_for_offset(struct records *records, struct segment_record key) {
  static uint64_t samples, faults;
  uint64_t count = ADD(*(key.kind == RECORD_FAULT ? &faults : &samples), 1);
  struct segment_record *old = records_look_up(records, &key);
  if (!old) return records_create(records, &key);
  /* By chance, so that a loop that goes over members in turn does not always end on one. */
  bool is_ended = (hash_word(count) >> 32) % count < SINGLE_OFFSETS;
  key.any.events = key.any.amount = 0;
  struct segment_record *record = is_ended ? series_next(&records->series) : NULL;
  if (!record) return old;
  *record = key;
  series_commit(&records->series);
  POKE(records_bucket(records, &key)->bits, bucket_for(record).bits);
  return record;
}

/* Records sightings, within a budget for each thread and one for the process. */
#include "maprt/parts.h"

enum { MAX_THREAD_PARTS = 1 << 17, MAX_PARTS = 1 << 18 };

static uint32_t part_count;

static struct segment_record *create(struct records *records, const struct segment_record *key) {
  if (records->count >= MAX_THREAD_PARTS || LOAD(part_count) >= MAX_PARTS) {
    segment_count_loss(LOSS_PARTS);
    return NULL;
  }
  ADD(part_count, 1);
  return records_create(records, key);
}

void parts_note(struct thread *thread, struct extent array, uintptr_t address,
                struct sighting sighting) {
  uint64_t offset = address - array.begin;
  if (!array.owner || offset >= array.size) return;
  struct segment_record key = {RECORD_PART, sighting.use, .context = array.owner,
                               .where = offset * SEGMENT_PARTS / array.size};
  struct segment_record *record = records_look_up(&thread->sketches, &key);
  if (!record) record = create(&thread->sketches, &key);
  if (!record) return;
  record->flags |= sighting.flags;
  record->events += sighting.events;
  record->amount += sighting.amount;
  record->offset = offset;
}

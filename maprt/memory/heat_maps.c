/* Records sightings, within a budget for each thread and one for the process. */
#include "maprt/memory/heat_maps.h"

/* Each thread adds its share to what the process may keep, which is 7 MiB to begin with. */
enum { FIRST_PARTS = 112 << 10, PARTS_PER_THREAD = 8 << 10, MAX_PARTS = 1 << 18 };

static uint32_t part_count;

static struct segment_record *create(struct records *records, const struct segment_record *key) {
  uint32_t count = LOAD(part_count);
  if (count >= MAX_PARTS ||
      (count >= FIRST_PARTS && !thread_at((count - FIRST_PARTS) / PARTS_PER_THREAD))) {
    segment_count_loss(LOSS_HEAT_BINS);
    return NULL;
  }
  ADD(part_count, 1);
  return records_create(records, key);
}

void parts_note(struct thread *thread, struct extent array, uintptr_t address,
                struct sighting sighting) {
  uint64_t offset = address - array.begin;
  if (!array.owner || offset >= array.size) return;
  struct segment_record key = {RECORD_HEAT, .heat_use = sighting.use, .context = array.owner,
                               .where = offset * SEGMENT_HEAT_BINS / array.size};
  struct segment_record *record = records_look_up(&thread->sketches, &key);
  if (!record) record = create(&thread->sketches, &key);
  if (!record) return;
  record->flags |= sighting.flags;
  record->events += sighting.events;
  record->amount += sighting.amount;
  record->offset = offset;
}

/* The first sweeps get many points, and later ones only fill gaps. A nest
 * that went over the same memory several times is taken to have started at the array's edge. */
void parts_note_sweep(struct thread *thread, struct extent array, struct sweep sweep,
                      enum heat_use use) {
  enum { MOST_POINTS = 128, FIRST_SWEEPS = 4 };
  uint64_t offset = sweep.last - array.begin;
  if (offset >= array.size) return;
  uint64_t room = sweep.stride > 0 ? offset : array.size - 1 - offset;
  uint64_t length =
      (sweep.accesses - 1) * (uint64_t)(sweep.stride > 0 ? sweep.stride : -sweep.stride);
  if (length > room) length = room;
  uint64_t points = length ? sweep.accesses : 1;
  unsigned thrift = sweep.earlier > FIRST_SWEEPS ? thread->account.thrift : 0;
  uint64_t most = (MOST_POINTS >> thrift) / (1 + sweep.earlier / 2) + 1;
  if (points > most) points = most;
  uint64_t shift = scatter(sweep.earlier + 1) >> 56;
  /* One address tells little of where a loop with no stride has been. */
  uint64_t events = sweep.repeats * (length ? sweep.accesses / points : 1);
  for (uint64_t i = 0; i < points; i++) {
    uint64_t back = length * (256 * i + shift) / (256 * points);
    parts_note(thread, array, sweep.stride > 0 ? sweep.last - back : sweep.last + back,
               (struct sighting){use, .events = events});
  }
}

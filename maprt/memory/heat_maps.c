/* Records samples, within a budget for each thread and one for the process. */
#include "maprt/memory/heat_maps.h"

#include "maprt/thread/budget.h"

/* Each thread adds its share to what the process may keep, which is 7 MiB to begin with. */
enum { FIRST_BINS = 112 << 10, BINS_PER_THREAD = 8 << 10, MAX_BINS = 1 << 18 };

static uint32_t bin_count;

static struct segment_record *create(struct records *records, const struct segment_record *key) {
  uint32_t count = LOAD(bin_count);
  if (count >= MAX_BINS ||
      (count >= FIRST_BINS && !thread_at((count - FIRST_BINS) / BINS_PER_THREAD))) {
    segment_count_loss(LOSS_HEAT_BINS);
    return NULL;
  }
  ADD(bin_count, 1);
  return records_create(records, key);
}

void heat_note(struct thread *thread, struct extent array, uintptr_t address,
               struct heat_sample sample) {
  uint64_t offset = address - array.begin;
  if (!array.owner || offset >= array.size) return;
  struct segment_record key = {RECORD_HEAT, .heat_use = sample.use, .context = array.owner,
                               .heat.bin = offset * SEGMENT_HEAT_BINS / array.size};
  struct segment_record *record = records_look_up(&thread->side_records, &key);
  if (!record) record = create(&thread->side_records, &key);
  if (!record) return;
  record->flags |= sample.flags;
  record->heat.samples += sample.count;
  record->heat.weight += sample.weight;
  record->heat.offset = offset;
}

/* The first sweeps get many points, and later ones only fill gaps. A nest
 * that went over the same memory several times is taken to have started at the array's edge. */
void heat_note_sweep(struct thread *thread, struct extent array, struct sweep sweep,
                     enum heat_use use) {
  enum { MOST_POINTS = 128, SPARING_SPACING = 4096 };
  uint64_t offset = sweep.last - array.begin;
  if (offset >= array.size) return;
  uint64_t room = sweep.stride > 0 ? offset : array.size - 1 - offset;
  uint64_t length =
      (sweep.accesses - 1) * (uint64_t)(sweep.stride > 0 ? sweep.stride : -sweep.stride);
  if (length > room) length = room;
  uint64_t points = length ? sweep.accesses : 1;
  points = lesser(points, MOST_POINTS / (1 + sweep.earlier / 2) + 1);
  if (!budget_allows_looks(account_of(thread)))
    points = lesser(points, length / SPARING_SPACING + 1);
  uint64_t shift = hash_word(sweep.earlier + 1) >> 56;
  /* One address tells little of where a loop with no stride has been. */
  uint64_t count = sweep.repeats * (length ? sweep.accesses / points : 1);
  uint32_t bins_before = thread->side_records.count;
  for (uint64_t i = 0; i < points; i++) {
    uint64_t back = length * (256 * i + shift) / (256 * points);
    heat_note(thread, array, sweep.stride > 0 ? sweep.last - back : sweep.last + back,
              (struct heat_sample){use, .count = count});
  }
  account_of(thread)->looking +=
      points * COST_OF_HEAT_POINT +
      (uint64_t)(thread->side_records.count - bins_before) * COST_OF_HEAT_BIN;
}

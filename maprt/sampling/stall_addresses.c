/* Takes new addresses ever more rarely, so that a long run keeps few, and from all its phases. One
 * that is fought over comes so often that it is soon taken, and is counted in full from then on. */
#include "maprt/sampling/stall_addresses.h"

enum { FIRST_SPOTS = 256, SPOTS_PER_HALVING = 128, MAX_HALVINGS = 24 };

/* How many samples a new spot stands for; zero if it is not to be taken. */
static uint32_t admit(struct thread *thread) {
  uint32_t halvings =
      thread->spots < FIRST_SPOTS ? 0 : 1 + (thread->spots - FIRST_SPOTS) / SPOTS_PER_HALVING;
  if (halvings > MAX_HALVINGS || ++thread->samples_since_spot < 1U << halvings) return 0;
  thread->samples_since_spot = 0;
  thread->spots++;
  return 1U << halvings;
}

void spots_note(struct thread *thread, const struct segment_record *sample, struct spot spot) {
  if (!thread_at(1)) return;
  struct segment_record key = {RECORD_STALL_ADDRESS, .stall_access = spot.access,
                               .node = sample->node, .context = sample->context,
                               .where = spot.address};
  struct segment_record *record = records_look_up(&thread->sketches, &key);
  uint32_t weight = record ? 1 : admit(thread);
  if (!record && weight) record = records_create(&thread->sketches, &key);
  if (!record) return;
  record->events++;
  record->amount += weight * sample->amount;
  record->offset = spot.block ? spot.address - spot.block : UINT64_MAX;
  record->time = sample->where;
}

/* Takes new addresses ever more rarely, so that a long run keeps few, and from all its phases. One
 * that is fought over comes so often that it is soon taken, and is counted in full from then on. */
#include "maprt/samples/stall_addresses.h"

enum { FIRST_ADDRESSES = 256, ADDRESSES_PER_HALVING = 128, MAX_HALVINGS = 24 };

struct admissions {
  uint32_t addresses, samples_since_address;
};

THREAD_STATE(struct admissions, admissions)

/* How many samples a new address stands for; zero if it is not to be taken. */
static uint32_t admit(struct thread *thread) {
  struct admissions *so_far = admissions_of(thread);
  uint32_t halvings = so_far->addresses < FIRST_ADDRESSES
                          ? 0
                          : 1 + (so_far->addresses - FIRST_ADDRESSES) / ADDRESSES_PER_HALVING;
  if (halvings > MAX_HALVINGS || ++so_far->samples_since_address < 1U << halvings) return 0;
  so_far->samples_since_address = 0;
  so_far->addresses++;
  return 1U << halvings;
}

void stall_addresses_note(struct thread *thread, const struct segment_record *sample,
                          struct stall stall) {
  if (!thread_at(1)) return;
  struct segment_record key = {RECORD_STALL_ADDRESS, .stall_access = stall.access,
                               .node = sample->node, .context = sample->context,
                               .stall_address.address = stall.address};
  struct segment_record *record = records_look_up(&thread->side_records, &key);
  uint32_t weight = record ? 1 : admit(thread);
  if (!record && weight) record = records_create(&thread->side_records, &key);
  if (!record) return;
  record->stall_address.samples++;
  record->stall_address.time += weight * sample->sample.time;
  record->stall_address.offset = stall.block ? stall.address - stall.block : UINT64_MAX;
  record->stall_address.instruction = sample->sample.instruction;
}

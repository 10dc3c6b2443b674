/* Numbers the slots. */
#include "maprt/sas/slots.h"

enum { MEMORY_LIMIT_PER_SLOT = 512 };

unsigned long *slot_traits;
uint16_t *slot_contexts;
static uint32_t next_id = 1;
static uint32_t capacity = MAX_SLOTS;

void slots_fit(uint64_t memory_limit) {
  uint64_t count = memory_limit / MEMORY_LIMIT_PER_SLOT;
  count = (greater(count, next_id) + SYSTEM_PAGE) & -(uint64_t)SYSTEM_PAGE;
  if (count >= capacity) return;
  if (slot_traits) {
    system_release(slot_traits + count, (capacity - count) * sizeof *slot_traits);
    system_release(slot_contexts + count, (capacity - count) * sizeof *slot_contexts);
  }
  capacity = (uint32_t)count;
}

bool slots_begin(void) {
  slot_traits = system_reserve(capacity * sizeof *slot_traits);
  slot_contexts = system_reserve(capacity * sizeof *slot_contexts);
  return slot_traits && slot_contexts;
}

uint32_t slots_number(const unsigned long *traits, unsigned long count) {
  uint32_t first = LOAD(next_id);
  do
    if (count > capacity - first) return 0;
  while (!REPLACE(next_id, &first, first + (uint32_t)count));
  for (unsigned long i = 0; i < count; i++) slot_traits[first + i] = traits[i];
  return first;
}

bool slots_hold(uint32_t id) { return id && id < LOAD(next_id); }

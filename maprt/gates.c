/* Numbers the gates. */
#include "maprt/gates.h"

enum { MEMORY_LIMIT_PER_GATE = 512 };

unsigned long *gate_traits;
uint16_t *gate_contexts;
uint32_t *gate_requests;
static uint32_t next_id = 1;
static uint32_t capacity = MAX_GATES;

void gates_fit(uint64_t memory_limit) {
  uint64_t count = memory_limit / MEMORY_LIMIT_PER_GATE;
  count = ((count > next_id ? count : next_id) + SYSTEM_PAGE) & -(uint64_t)SYSTEM_PAGE;
  if (count >= capacity) return;
  if (gate_traits) {
    system_release(gate_traits + count, (capacity - count) * sizeof *gate_traits);
    system_release(gate_requests + count, (capacity - count) * sizeof *gate_requests);
    system_release(gate_contexts + count, (capacity - count) * sizeof *gate_contexts);
  }
  capacity = (uint32_t)count;
}

bool gates_begin(void) {
  gate_traits = system_reserve(capacity * sizeof *gate_traits);
  gate_contexts = system_reserve(capacity * sizeof *gate_contexts);
  gate_requests = system_reserve(capacity * sizeof *gate_requests);
  return gate_traits && gate_contexts && gate_requests;
}

uint32_t gates_number(const unsigned long *traits, unsigned long count) {
  uint32_t first = LOAD(next_id);
  do
    if (count > capacity - first) return 0;
  while (!REPLACE(next_id, &first, first + (uint32_t)count));
  for (unsigned long i = 0; i < count; i++) gate_traits[first + i] = traits[i];
  return first;
}

bool gates_hold(uint32_t id) { return id && id < LOAD(next_id); }

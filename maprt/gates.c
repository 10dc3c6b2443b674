/* Numbers the gates. */
#include "maprt/gates.h"

unsigned long *gate_traits;
uint16_t *gate_contexts;
static uint32_t next_id = 1;

bool gates_begin(void) {
  gate_traits = system_reserve(MAX_GATES * sizeof *gate_traits);
  gate_contexts = system_reserve(MAX_GATES * sizeof *gate_contexts);
  return gate_traits && gate_contexts;
}

uint32_t gates_number(const unsigned long *traits, unsigned long count) {
  if (count > MAX_GATES - next_id) return 0;
  uint32_t first = next_id;
  for (unsigned long i = 0; i < count; i++) gate_traits[next_id++] = traits[i];
  return first;
}

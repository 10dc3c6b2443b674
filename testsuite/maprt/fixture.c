/* Starts the runtime's tables, and plays the part of instrumented code. */
#include "testsuite/maprt/fixture.h"

#include "maprt/sas.h"
#include "maprt/thread.h"

int begin_runtime(void **state) {
  (void)state;
  recording = segment_begin() && gates_begin() && sas_begin() && contexts_begin();
  return thread_adopt() ? 0 : -1;
}

uint32_t new_gate(unsigned long traits) { return gates_number(&traits, 1); }

void call_at(unsigned depth, uint32_t gate) {
  local.probes.sentences[depth] = gate;
  local.probes.depth = depth + 1;
}

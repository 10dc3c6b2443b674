/* Starts the runtime's tables, and plays the part of instrumented code. */
#include "testsuite/maprt/fixture.h"

#include "maprt/memory/contexts.h"
#include "maprt/sas/sas.h"
#include "maprt/thread/thread.h"

__attribute__((constructor)) static void be_strict(void) { assertions_are_fatal = true; }

int begin_runtime(void **state) {
  (void)state;
  recording = segment_begin() && slots_begin() && sas_begin() && contexts_begin();
  return thread_adopt() ? 0 : -1;
}

uint32_t new_slot(unsigned long traits) { return slots_number(&traits, 1); }

struct __parlance_slot open_slot(unsigned long traits) {
  return (struct __parlance_slot){SLOT_OPEN, new_slot(traits)};
}

void call_at(unsigned depth, uint32_t slot) {
  local.probes.sentences[depth] = slot;
  local.probes.depth = depth + 1;
}

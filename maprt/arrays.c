/* Declared arrays: static ones, and those on a thread's stack. */
#include "maprt/arrays.h"

#include "maprt/images.h"

void arrays_add_stack(struct thread *thread, uintptr_t begin, size_t size) {
  thread->stack_begin = begin;
  thread->stack_size = size;
  shadow_add(begin, size, FIRST_STACK_OWNER + thread->slot);
}

void arrays_add_static(uint32_t gate, uintptr_t begin, size_t size) {
  uint32_t context = context_of_declaration(gate, CONTEXT_STATIC);
  context_observe(context, size);
  if (!shadow_add_exactly(begin, size, context)) segment_count_loss(LOSS_ARRAYS);
}

bool arrays_announce(uint32_t gate, uintptr_t begin, size_t size) {
  uint32_t context = context_of_declaration(gate, CONTEXT_STATIC);
  if (!context || !size) return false;
  bool is_known = shadow_find(begin) == context;
  if (images_hold(begin)) {
    /* A template has an array for each instance, so wait until one comes again. */
    if (!is_known) arrays_add_static(gate, begin, size);
    return !is_known;
  }
  if (is_known) return true;
  if (!shadow_add_exactly(begin, size, context)) return false;
  context_allocate(context, size);
  return true;
}

uint32_t arrays_find_on_stack(const struct thread *owner, uintptr_t address) {
  const struct __parlance_thread *probes = LOAD(owner->probes);
  if (!probes) return 0;
  if (probes != &local.probes && address - owner->stack_begin >= owner->stack_size) return 0;
  unsigned count = probes->stack_array_count;
  if (count > __parlance_max_stack_arrays) count = __parlance_max_stack_arrays + 1;
  while (count-- > 0) {
    struct __parlance_stack_array array = probes->stack_arrays[count];
    if (address - array.begin >= array.size) continue;
    uint32_t context = context_of_declaration(array.gate_id, CONTEXT_STACK);
    context_observe(context, array.size);
    return context;
  }
  return 0;
}

/* Declared arrays: static ones, and those on a thread's stack. */
#include "maprt/memory/arrays.h"

#include "maprt/os/images.h"
#include "maprt/sas/slots.h"

enum { HEAP_ALIGNMENT = 16 };

size_t heap_header_size;

void arrays_add_stack(struct thread *thread, uintptr_t begin, size_t size) {
  thread->stack_begin = begin;
  thread->stack_size = size;
  shadow_add(begin, size, FIRST_STACK_OWNER + thread->index);
}

/* By index. A thread that has any is alive, so that others may read its list of arrays. */
static uint32_t stack_extensions[MAX_LIVE_THREADS];

void arrays_extend_stack(const struct thread *thread, uintptr_t begin, size_t size) {
  if (shadow_add_exactly(begin, size, FIRST_STACK_OWNER + thread->index))
    ADD(stack_extensions[thread->index], 1);
}

bool arrays_retract_stack(uintptr_t begin) {
  struct extent block = shadow_extent(begin);
  if (block.owner < FIRST_STACK_OWNER || block.begin != begin) return false;
  shadow_erase(begin, block.size);
  ADD(stack_extensions[block.owner - FIRST_STACK_OWNER], -1);
  return true;
}

void arrays_add_static(uint32_t slot, uintptr_t begin, size_t size) {
  uint32_t context = context_of_declaration(slot, CONTEXT_STATIC);
  context_observe(context, size);
  if (!shadow_add_exactly(begin, size, context)) segment_count_loss(LOSS_ARRAYS);
}

bool arrays_announce(uint32_t slot, uintptr_t begin, size_t size) {
  uint32_t context = context_of_declaration(slot, CONTEXT_STATIC);
  if (!context || !size) return false;
  bool is_known = shadow_find(begin) == context;
  if (images_hold(begin)) {
    /* A template has an array for each instance, so wait until one comes again. */
    if (!is_known) arrays_add_static(slot, begin, size);
    return !is_known;
  }
  if (is_known) return true;
  if (!shadow_add_exactly(begin, size, context)) return false;
  context_allocate(context, size);
  return true;
}

static FAST_PATH struct extent locate_on_stack(const struct thread *owner, uintptr_t address) {
  const struct __parlance_thread *probes = LOAD(owner->probes);
  if (!probes) return (struct extent){0};
  if (probes != &local.probes && address - owner->stack_begin >= owner->stack_size &&
      !PEEK(stack_extensions[owner->index]))
    return (struct extent){0};
  unsigned count = probes->stack_array_count;
  if (count > __parlance_max_stack_arrays) count = __parlance_max_stack_arrays + 1;
  while (count-- > 0) {
    struct __parlance_stack_array array = probes->stack_arrays[count];
    if (address - array.begin >= array.size) continue;
    uint32_t context = context_of_declaration(array.slot_id, CONTEXT_STACK);
    context_observe(context, array.size);
    return (struct extent){array.begin, array.size, context};
  }
  return (struct extent){0};
}

uint32_t arrays_find_on_stack(const struct thread *owner, uintptr_t address) {
  return locate_on_stack(owner, address).owner;
}

struct extent arrays_block_at(uintptr_t address) {
  struct extent block = shadow_extent(address);
  if (block.owner >= FIRST_STACK_OWNER) return (struct extent){0};
  /* A mapping has no header, and is aligned. */
  if (block.size && block.begin % HEAP_ALIGNMENT && context_kind_of(block.owner) == CONTEXT_HEAP) {
    block.begin += heap_header_size;
    block.size -= heap_header_size;
  }
  return block;
}

struct extent arrays_locate(const struct thread *thread, uintptr_t address) {
  uint32_t owner = shadow_find(address);
  if (owner == 0) return locate_on_stack(thread, address);
  if (owner >= FIRST_STACK_OWNER)
    return locate_on_stack(thread_at(owner - FIRST_STACK_OWNER), address);
  struct extent array = context_kind_of(owner) >= CONTEXT_SUBALLOCATED
                            ? shadow_first_suballocation(address, address + 1)
                            : arrays_block_at(address);
  bool is_inside = array.owner == owner && address - array.begin < array.size;
  return is_inside ? array : (struct extent){.owner = owner};
}

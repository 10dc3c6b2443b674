/* The events that allocator adaptors report. They keep errno. */
#ifndef PARLANCE_MAPRT_EVENTS_HEAP_H
#define PARLANCE_MAPRT_EVENTS_HEAP_H

#include "maprt/memory/arrays.h"
#include "maprt/thread/thread.h"

/* These bracket the allocator's own work, for the sampler. The first two return what the last
 * needs, since an allocator may map memory in its turn. */
static FAST_PATH uintptr_t heap_enter_for(const void *caller) {
  uintptr_t outer = local.allocator_client;
  local.allocator_client = (uintptr_t)caller;
  return outer;
}

static FAST_PATH uintptr_t heap_enter_with(struct shadow_block block) {
  uintptr_t outer = local.allocator_client;
  local.allocator_client = block.owner + 1;
  return outer;
}

static FAST_PATH void heap_leave(uintptr_t outer) { local.allocator_client = outer; }

/* What an allocator asks of another, or of the kernel, is no array of the program's. */
static FAST_PATH bool heap_is_entered(void) { return UNLIKELY(local.allocator_client); }

/* The context of the block that the allocator is busy with. */
uint32_t heap_context_in_hand(const ucontext_t *machine);

/* `caller` is the code that asked. `context` is that of the block that this one replaces, or 0. */
void heap_allocated(const void *block, size_t size, const void *caller, uint32_t context);
/* The same for an allocator beside `malloc`, which may keep nothing between its blocks. */
void heap_allocated_elsewhere(const void *block, size_t size, const void *caller, uint32_t context);
/* Call it while the block is still the program's. Returns what the block was. */
struct shadow_block heap_freeing(const void *block);

void heap_mapped(const void *begin, size_t size, const void *caller, uint32_t context);
/* For a mapping that is no array. */
void heap_reserved(const void *begin, size_t size);
struct shadow_block heap_unmapping(const void *begin, size_t size);

/* Brings the contexts' totals up to date with the thread's small blocks. */
void heap_settle(struct thread *thread);
/* The same for a few contexts, each in its turn. */
void heap_settle_some(struct thread *thread);
/* In a child, where those blocks are the parent's to count. */
void heap_forget(struct thread *thread);

#endif

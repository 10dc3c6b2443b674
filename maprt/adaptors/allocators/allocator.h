/* What the adaptors of all allocators do around the real call. A call that one allocator makes of
 * another goes unnoted. */
#ifndef PARLANCE_MAPRT_ADAPTORS_ALLOCATORS_ALLOCATOR_H
#define PARLANCE_MAPRT_ADAPTORS_ALLOCATORS_ALLOCATOR_H

#include "maprt/events/heap.h"
#include "maprt/sampling/signal_stack.h"

/* Evaluates a call that returns a block. `size` is evaluated after it, and may use `result`. */
#define ALLOCATING(note, caller, call, size)                                                       \
  __extension__({                                                                                  \
    uintptr_t outer = heap_enter_for(caller);                                                      \
    void *result = (call);                                                                         \
    heap_leave(outer);                                                                             \
    if (LIKELY(result && !outer)) note(result, size, caller, 0);                                   \
    result;                                                                                        \
  })

/* Returns what the block was. */
static FAST_PATH struct shadow_block allocator_giving_up(const void *block) {
  if (!block || heap_is_entered()) return (struct shadow_block){0};
  struct shadow_block was = heap_freeing(block);
  if (UNLIKELY(was.size)) signal_stack_freeing(block, was.size);
  return was;
}

#define FREEING(block, call)                                                                       \
  do {                                                                                             \
    uintptr_t outer = heap_enter_with(allocator_giving_up(block));                                 \
    (call);                                                                                        \
    heap_leave(outer);                                                                             \
  } while (false)

/* After a failure, the old block lives on. */
#define REALLOCATING(note, caller, old, call, bytes)                                               \
  __extension__({                                                                                  \
    struct shadow_block was = allocator_giving_up(old);                                            \
    uintptr_t outer = was.owner ? heap_enter_with(was) : heap_enter_for(caller);                   \
    void *result = (call);                                                                         \
    heap_leave(outer);                                                                             \
    if (result && !outer)                                                                          \
      note(result, bytes, caller, was.owner);                                                      \
    else if ((bytes) != 0 && was.owner)                                                            \
      note(old, was.size, caller, was.owner);                                                      \
    result;                                                                                        \
  })

/* Sends the new modules' calls of allocators other than `malloc` through wrappers. Call it among
 * the initialisers. */
void allocators_bind_modules(void);

#endif

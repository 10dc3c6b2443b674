/* The sentences of clean and of uninstrumented code, found by unwinding. These are for a thread
 * that is in the runtime. */
#ifndef PARLANCE_MAPRT_UNWIND_CALLERS_H
#define PARLANCE_MAPRT_UNWIND_CALLERS_H

#include "maprt/counting/units.h"
#include "maprt/sas/sas.h"
#include "maprt/unwind/cache.h"
#include "maprt/unwind/code.h"

/* Probed code says better where it is than the line of its instruction does. */
enum walk_purpose {
  FOR_CLEAN_CODE,
  FOR_UNINSTRUMENTED_CODE,
  FOR_CHECK,
  FOR_CONTEXT,
  FOR_CLEAN_CONTEXT
};
enum { WALK_PURPOSE_BITS = 3 };

uint32_t callers_unwound_node(struct thread *thread, enum walk_purpose purpose);

/* Whether clean code may have been called since the latest sentence was entered. */
static FAST_PATH bool callers_may_be_clean(void) {
  return PEEK(has_clean_code) && sas_callee(&local.probes) != __parlance_callee_library;
}

/* For a construct, which is a sentence even where the code around it keeps none. */
static FAST_PATH uint32_t callers_node_at_construct(struct thread *thread) {
  return PEEK(has_uninstrumented_code) ? callers_unwound_node(thread, FOR_UNINSTRUMENTED_CODE)
                                       : sas_current(&local.probes);
}

/* The active sentences, with the calls that have led from them to the runtime. */
static FAST_PATH uint32_t callers_node(struct thread *thread) {
  return callers_may_be_clean() ? callers_unwound_node(thread, FOR_CLEAN_CODE)
                                : callers_node_at_construct(thread);
}

/* Puts the calls that have led to a check on top of the sentences. False if there is no room. */
bool callers_cover(struct thread *thread, struct frame check);

/* The node of a thread that a sample interrupted. */
uint32_t callers_of_sample(const struct thread *thread, const ucontext_t *machine);

/* Has all that a walk's outcome depends on, beside the stack. A thread's state goes on to another,
 * whose stack may be shorter. */
static FAST_PATH uint64_t walk_key(const struct thread *thread, struct frame frame,
                                   enum walk_purpose purpose, uint32_t node, uintptr_t code) {
  uint64_t top = thread->stack_begin + thread->stack_size;
  uint64_t state = (uint64_t)PEEK(code_epoch) << 32 | node << WALK_PURPOSE_BITS | purpose;
  return top * 0xbf58476d1ce4e5b9U + state * 0x94d049bb133111ebU + code * 0xd6e8feb86659fd93U +
         hash_word(frame.stack_pointer);
}

/* A walk starts in the caller's frame, which must therefore outlive it: no tail call. */
static FAST_PATH uint32_t keeping_frame(uint32_t result) {
  AFTER_CALL(result);
  return result;
}

uint32_t callers_learn_context(struct thread *thread, struct frame frame, const void *caller,
                               uint64_t key);

/* The context of memory that `caller` asks for. Zero if probes say all that there is to say. The
 * system's libraries have one for all of theirs. */
static FAST_PATH uint32_t callers_context(struct thread *thread, const void *caller,
                                          bool may_be_clean) {
  uint32_t node = units_exist() ? sas_current(&local.probes) : 0;
  struct frame frame = frame_here();
  uint64_t key = walk_key(thread, frame, may_be_clean ? FOR_CLEAN_CONTEXT : FOR_CONTEXT, node,
                          (uintptr_t)caller);
  const struct walk_outcome *known = unwind_cache_find(thread, frame.stack_pointer, key);
  return LIKELY(known) ? known->result
                       : keeping_frame(callers_learn_context(thread, frame, caller, key));
}

uint32_t callers_context_of_sample(const ucontext_t *machine, const void *caller);

#endif

/* The sentences of code without probes, found by unwinding. These are for a
 * thread that is in the runtime. */
#ifndef PARLANCE_MAPRT_UNWIND_CALLERS_H
#define PARLANCE_MAPRT_UNWIND_CALLERS_H

#include "maprt/sas/sas.h"
#include "maprt/thread/thread.h"
#include "maprt/unwind/code.h"

uint32_t callers_unwound_node(struct thread *thread);

/* The active sentences, with the uninstrumented calls that have led from them to the runtime. */
static FAST_PATH uint32_t callers_node(struct thread *thread) {
  return PEEK(has_uninstrumented_code) ? callers_unwound_node(thread) : sas_current(&local.probes);
}

/* The same for a thread that a sample interrupted. */
uint32_t callers_of_sample(const struct thread *thread, const ucontext_t *machine);

/* The context of memory that `caller` asks for. Zero if probes say all that there is to say. */
uint32_t callers_context(struct thread *thread, const void *caller);
uint32_t callers_context_of_sample(const ucontext_t *machine, const void *caller);

/* An OpenMP construct, by its outlined body or its call of the runtime. */
struct construct {
  enum region_kind kind;
  const void *body; /* null if the runtime does not tell */
  const void *caller;
};

/* Counts a construct without probes, and returns the node for what runs in it. Zero if it has
 * probes, which do both. */
uint32_t callers_enter(struct thread *thread, struct construct construct);

#endif

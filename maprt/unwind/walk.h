/* Walks up the calling thread's stack as far as the frame that entered the latest sentence. It
 * reads nothing outside that stack, so wrong tables cost callers, and not the program. */
#ifndef PARLANCE_MAPRT_UNWIND_WALK_H
#define PARLANCE_MAPRT_UNWIND_WALK_H

#include "maprt/unwind/cache.h"
#include "maprt/unwind/code.h"

enum { MAX_WALKED_CALLS = 48, MAX_WALKED_STEPS = 96 };

struct walk {
  unsigned count;
  uintptr_t calls[MAX_WALKED_CALLS]; /* the user's return addresses, innermost first */
  enum code_owner first_owner;       /* of the innermost of them */
  /* Of the thread's sentences, how many there are without those whose frames are gone. */
  unsigned depth;
  /* Whether the outermost call is in the frame that entered the last of those. */
  bool ends_at_sentence;
  /* Where it found each return address, the user's or not, as far as the cache can hold them. */
  unsigned step_count;
  const uintptr_t *places[CACHED_STEPS];
};

/* The frame that it starts from is not among the calls. */
void walk_stack(const struct thread *thread, struct frame frame, unsigned most_calls,
                unsigned most_steps, struct walk *walk);

#endif

/* Walks up the calling thread's stack through code without probes. It reads nothing outside that
 * stack, so wrong tables cost callers, and not the program. */
#ifndef PARLANCE_MAPRT_UNWIND_WALK_H
#define PARLANCE_MAPRT_UNWIND_WALK_H

#include "maprt/unwind/cache.h"
#include "maprt/unwind/code.h"

enum { MAX_WALKED_CALLS = 48 };

struct walk {
  unsigned count;
  uintptr_t calls[MAX_WALKED_CALLS]; /* the user's return addresses, innermost first */
  enum code_owner first_owner;       /* of the innermost of them */
  bool is_whole;                     /* it was not cut short by a limit */
};

/* The frame that it starts from is not among the calls. `cached` may be null. */
void walk_stack(const struct thread *thread, struct frame frame, unsigned most_calls,
                struct walk *walk, struct cached_walk *cached);

#endif

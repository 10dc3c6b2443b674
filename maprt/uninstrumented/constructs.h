/* Counts the OpenMP constructs that have no probes. For a thread that is in the runtime. */
#ifndef PARLANCE_MAPRT_UNINSTRUMENTED_CONSTRUCTS_H
#define PARLANCE_MAPRT_UNINSTRUMENTED_CONSTRUCTS_H

#include "format/segment.h"
#include "maprt/thread/thread.h"

/* An OpenMP construct, by its outlined body or its call of the runtime. */
struct construct {
  enum region_kind kind;
  const void *body; /* null if the runtime does not tell */
  const void *caller;
};

/* Returns the node for what runs in it. Zero if it has probes, which do both. */
uint32_t construct_enter(struct thread *thread, struct construct construct);
/* Whether the function around an instruction has probes. */
bool construct_is_in_probed_code(uintptr_t instruction);

#endif

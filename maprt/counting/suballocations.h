/* Arrays that the program carves out of a pool. */
#ifndef PARLANCE_MAPRT_COUNTING_SUBALLOCATIONS_H
#define PARLANCE_MAPRT_COUNTING_SUBALLOCATIONS_H

#include "maprt/shadow/shadow.h"
#include "maprt/thread/thread.h"

/* Memory that the program was given under this node. */
struct returned_block {
  uintptr_t begin;
  size_t size;
  uint32_t node;
};

struct pools {
  struct returned_block latest;
  struct returned_block doubtful; /* the start of a fresh block, which may turn out to be a pool */
};

THREAD_STATE(struct pools, pools)

/* The call on top of the set of active sentences has returned this memory. Returns whether that
 * call is worth hearing from again. */
bool suballocations_carve(struct thread *thread, uint32_t slot, uintptr_t begin, size_t size);
/* It ends the suballocations that it overlaps. */
void suballocations_add(struct thread *thread, struct extent block);
/* Their pool has been freed. */
void suballocations_end_within(uintptr_t begin, size_t size);

#endif

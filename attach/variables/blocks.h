/* How far the memory reaches that a pointer leads to. */
#ifndef PARLANCE_ATTACH_VARIABLES_BLOCKS_H
#define PARLANCE_ATTACH_VARIABLES_BLOCKS_H

#include "attach/variables/roots.h"

struct block {
  uint64_t begin, size; /* zero unless the pointer is at the start of a block */
  bool is_open;         /* it ends there or sooner, where another begins */
};

struct block block_at(const struct pointer *pointer);

#endif

/* Follows all the pointers that globals and frames lead to, and lists the blocks that it finds. */
#ifndef PARLANCE_ATTACH_VARIABLES_SEARCH_H
#define PARLANCE_ATTACH_VARIABLES_SEARCH_H

#include "attach/variables/blocks.h"

struct held_block {
  struct block block;
  struct pointer pointer;
  bool is_root; /* the variable has the pointer itself */
};

/* Takes the latest `struct stack` of each thread, and returns `struct held_block`, by address and
 * none in another. The first variable to reach a block has it. Each holder's size goes to the
 * segment. */
GArray *search_variables(const GPtrArray *stacks);

#endif

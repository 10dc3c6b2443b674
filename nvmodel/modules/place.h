/* Where a sampled instruction is, in terms of the source's nouns. */
#ifndef PARLANCE_NVMODEL_MODULES_PLACE_H
#define PARLANCE_NVMODEL_MODULES_PLACE_H

#include "nvmodel/modules/module.h"

/* A position that may be in any of several scopes, which share its line. */
struct ambiguity {
  unsigned position;
  GPtrArray *scopes;
};

struct place {
  /* The function, if it is not the user's. Then there are no positions. */
  const struct noun *library_function;
  GArray *ambiguities; /* NULL if there are none */
  unsigned count;
  struct position positions[]; /* through inlined functions, outermost first; each has a scope */
};

/* Code counts as the user's if it has lines or tables, and is in no language's runtime library.
 * Each address is looked up once. */
struct place *place_at(struct module *module, uint64_t address, bool is_program);
/* Has no scope if the frame is not the user's. */
struct position position_of_frame(struct module *module, const struct debug_frame *frame,
                                  uint64_t address);

#endif

/* Where a sampled instruction is, in terms of the source's nouns. */
#ifndef PARLANCE_NVMODEL_MODULES_PLACE_H
#define PARLANCE_NVMODEL_MODULES_PLACE_H

#include "nvmodel/modules/unit.h"

/* A position that may be in any of several scopes, which share its line. */
struct doubt {
  unsigned position;
  GPtrArray *scopes;
};

struct place {
  /* The function, if it is not the user's. Then there are no positions. */
  const struct noun *library_function;
  GArray *doubts; /* NULL if there are none */
  unsigned count;
  struct position positions[]; /* through inlined functions, outermost first; each has a scope */
};

/* The places of one module's addresses, each found once. */
struct places;

struct places *places_new(struct model *model, struct module *module);
void places_free(struct places *places);
/* Code counts as the user's if it has lines or tables, and is in no language's runtime library. */
const struct place *places_find(struct places *places, uint64_t address, bool is_program);
/* Chooses among the scopes of a doubt, for an address that has been found. */
void places_settle(struct places *places, uint64_t address, unsigned position,
                   const struct noun *scope);
/* NULL if the binary is gone. */
const struct symbols *places_symbols(struct places *places);
/* The symbol that covers an address; NULL if none. */
const char *places_symbol(struct places *places, uint64_t address);

struct debug_frame;
/* Has no scope if the frame is not the user's. */
struct position places_position(struct places *places, const struct debug_frame *frame,
                                uint64_t address);
/* What the arrays of uninstrumented code are named from. */
struct plain_binary *places_binary(struct places *places);

#endif

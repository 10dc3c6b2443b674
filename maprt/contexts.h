/* Allocation contexts: where memory comes from, and how much of it there is. */
#ifndef PARLANCE_MAPRT_CONTEXTS_H
#define PARLANCE_MAPRT_CONTEXTS_H

#include "maprt/segment.h"

enum { MAX_CONTEXTS = 1 << 15 };

/* A thread's small allocations and frees in one context, not yet added to the shared totals. */
struct batch {
  uint32_t context;
  uint32_t allocations;
  uint32_t bytes;
  int32_t blocks; /* allocated less freed */
  int32_t most_blocks;
  uint32_t changes;
  uint32_t largest;
};

bool contexts_begin(void);
/* Writes the contexts to a child's new segment. What it inherits is the parent's to count. */
void contexts_rewrite(void);

/* These return zero if there is no room. */
uint32_t context_of_allocation(uint32_t node);
uint32_t context_of_piece(uint32_t node);
uint32_t context_of_name(uint32_t gate, uint32_t name);
uint32_t context_of_declaration(uint32_t gate, enum context_kind kind);

enum context_kind context_kind_of(uint32_t id);
/* Whether it has had so few blocks that each is worth timing. */
bool context_is_new(uint32_t id);
/* The size that all of its blocks have had, or zero if they differ. */
uint64_t context_uniform_size(uint32_t id);
void context_add_life(uint32_t id, uint64_t time);

/* A declared array has been seen with this size. */
void context_observe(uint32_t id, uint64_t size);
void context_allocate(uint32_t id, uint64_t size);
void context_free(uint32_t id, uint64_t size);
/* Whether it has had so few small blocks that each is worth settling, for an exact peak. */
bool context_is_young(uint32_t id);
/* Adds the batch to its context, and empties it. */
void context_settle(struct batch *batch);

#endif

/* Allocation contexts: where memory comes from, and how much of it there is. */
#ifndef PARLANCE_MAPRT_MEMORY_CONTEXTS_H
#define PARLANCE_MAPRT_MEMORY_CONTEXTS_H

#include "maprt/segment/segment.h"
#include "maprt/shadow/shadow.h"

enum { MAX_CONTEXTS = 1 << 15, DECIDING_CALLS = 4 };
/* A block of this size goes into no batch. */
enum { BATCH_BYTES = 32 << 10 };

/* What is live of a batch: allocated less freed. */
struct live_amount {
  int32_t blocks; /* that are small */
  int32_t large_bytes;
};

/* A thread's allocations and frees in one context, not yet added to the shared totals. */
struct batch {
  _Alignas(CACHE_LINE) uint32_t context;
  uint32_t room; /* for more changes; zero if it is settled */
  uint32_t allocations, bytes;
  uint32_t large_allocations, large_bytes;
  uint32_t largest;
  /* Beyond these it is to be settled. */
  int32_t most_bytes;
  struct live_amount least;
  struct live_amount now, at_most_blocks, at_most_bytes;
};

bool contexts_begin(void);
/* Writes the contexts to a child's new segment. What it inherits is the parent's to count. */
void contexts_rewrite(void);

/* These return zero if there is no room. */
uint32_t context_of_allocation(uint32_t node);
/* For an origin that ends in uninstrumented calls. Its others come from `context_origin_under`. */
uint32_t context_of_origin(uint32_t origin);
uint32_t context_of_suballocation(uint32_t node);
uint32_t context_of_name(uint32_t slot, uint32_t name);
/* The caller keeps `*known`, which starts as zero. */
uint32_t context_of_variable(uint16_t *known, enum context_kind kind, uint32_t name);
uint32_t context_of_declaration(uint32_t slot, enum context_kind kind);
/* For transfers from an address in a symbol. Where there is no room, it is the symbol's own. */
uint32_t context_of_buffer(uint32_t id, struct extent symbol, uintptr_t address);

uint32_t context_origin_under(uint32_t node);
/* The same, where clean code has allocated it, and so its channel is not known. */
uint32_t context_origin_on_any_channel(uint32_t node);
/* Whether the node's innermost sentences, from the inside out, say all about its allocations. */
bool context_is_decided_by(uint32_t node, const uint32_t sentences[DECIDING_CALLS]);

enum context_kind context_kind_of(uint32_t id);
/* Whether it is static data that no table describes, and so may hold several arrays. */
bool context_is_symbol(uint32_t id);
/* Without those that are still in batches. */
uint64_t context_allocations(uint32_t id);
/* Whether it has had so few blocks that each is worth timing. */
bool context_is_new(uint32_t id);
/* The size that all of its blocks have had, or zero if they differ. */
uint64_t context_uniform_size(uint32_t id);
void context_add_life(uint32_t id, uint64_t time);

/* For memory whose allocations are not seen: so much of it is there now. */
void context_observe_blocks(uint32_t id, uint64_t count, uint64_t bytes, uint64_t largest);
static inline void context_observe(uint32_t id, uint64_t size) {
  context_observe_blocks(id, 1, size, size);
}

void context_allocate(uint32_t id, uint64_t size);
void context_free(uint32_t id, uint64_t size);
/* `batch` is settled. */
void context_begin_batch(struct batch *batch, uint32_t id, uint32_t room);
/* Adds the batch to its context, and empties it. */
void context_settle(struct batch *batch);

#endif

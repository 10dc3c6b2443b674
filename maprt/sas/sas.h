/* The set of active sentences, interned as nodes of a tree only when a cost needs one. */
#ifndef PARLANCE_MAPRT_SAS_SAS_H
#define PARLANCE_MAPRT_SAS_SAS_H

#include "format/probes.h"
#include "maprt/sas/slots.h"

enum { NODE_BITS = 18, MAX_NODES = 1 << NODE_BITS, SAS_BUCKETS = 1 << 15 };

/* Marks a sentence that has been replaced by the node for it and all before it. */
#define SAS_INTERNED 0x80000000U

struct node {
  uint32_t parent;
  uint32_t slot;
  uint16_t heap_context;          /* of memory allocated under this node, once known */
  uint16_t origin_context;        /* whose origin this node is */
  uint16_t suballocation_context; /* these two are the same for carved memory */
  uint16_t suballocation_origin_context;
};

struct edge {
  uint32_t parent;
  uint32_t slot;
  uint32_t child;
  const struct edge *next;
};

extern HIDDEN struct node *sas_nodes;
/* A bucket's first edge is one word, its key above its child, and so costs one miss of the cache.
 */
extern HIDDEN uint64_t sas_first_edges[SAS_BUCKETS];
extern HIDDEN const struct edge *sas_more_edges[SAS_BUCKETS];

bool sas_begin(void);
/* Writes the nodes to a child's new segment. */
void sas_rewrite(void);
/* The parent with one call more. A recursive call gives the ancestor that made it first, and a
 * full table gives the parent. */
uint32_t sas_child(uint32_t parent, uint32_t slot);
uint32_t sas_intern(struct __parlance_thread *probes, unsigned depth);

/* The calls of one function under one node are neighbours. */
static FAST_PATH uint32_t sas_bucket(uint32_t parent, uint32_t slot) {
  return (parent * 20251 + slot) % SAS_BUCKETS;
}

static FAST_PATH uint64_t sas_edge_key(uint32_t parent, uint32_t slot) {
  return (uint64_t)slot << NODE_BITS | parent;
}

/* Zero if this call has not been made there before. */
static FAST_PATH uint32_t sas_known_child(uint32_t parent, uint32_t slot) {
  uint64_t first = LOAD(sas_first_edges[sas_bucket(parent, slot)]);
  if (LIKELY(first >> NODE_BITS == sas_edge_key(parent, slot))) return first % MAX_NODES;
  for (const struct edge *edge = LOAD(sas_more_edges[sas_bucket(parent, slot)]); edge;
       edge = edge->next)
    if (edge->parent == parent && edge->slot == slot) return edge->child;
  return 0;
}

/* The node for the sentences under `depth`. */
static FAST_PATH uint32_t sas_below(struct __parlance_thread *probes, unsigned depth) {
  if (depth == 0) return probes->root;
  uint32_t top = probes->sentences[depth - 1];
  return top & SAS_INTERNED ? top & ~SAS_INTERNED : sas_intern(probes, depth);
}

static FAST_PATH uint32_t sas_current(struct __parlance_thread *probes) {
  return sas_below(probes, probes->depth <= __parlance_max_depth ? probes->depth
                                                                 : __parlance_max_depth + 1);
}

/* How many of the sentences a counting slot is under. Its function's latest call says nothing of
 * its accesses. Leaving that out saves interning it, and a record for each call that an access
 * might follow. */
static FAST_PATH unsigned sas_depth_around(const struct __parlance_thread *probes, unsigned depth,
                                           uint32_t slot) {
  uint64_t traits = slot_traits[slot];
  uint32_t first_call = slot - (traits >> __parlance_trait_calls_before_shift & 0xffffff);
  uint32_t top = probes->sentences[depth - 1];
  return depth - (top - first_call < traits >> __parlance_trait_call_count_shift);
}

/* Puts a whole set on top of the thread's own, which it hides until `depth` is restored. */
static inline bool sas_cover(struct __parlance_thread *probes, uint32_t node,
                             struct __parlance_origin origin) {
  if (probes->depth >= __parlance_max_depth) return false;
  probes->sentences[probes->depth] = node | SAS_INTERNED;
  probes->origins[probes->depth] = origin;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  probes->depth++;
  return true;
}

static inline void sas_hand_on(struct __parlance_thread *probes, uint32_t node) {
  sas_cover(probes, node, (struct __parlance_origin){.callee = __parlance_callee_handed_on});
}

/* Of the innermost call. */
static FAST_PATH unsigned sas_callee(const struct __parlance_thread *probes) {
  return probes->depth ? probes->origins[(probes->depth - 1) & __parlance_max_depth].callee
                       : __parlance_callee_unknown;
}

#endif

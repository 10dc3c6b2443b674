/* The set of active sentences, interned as nodes of a tree only when a cost needs one. */
#ifndef PARLANCE_MAPRT_SAS_H
#define PARLANCE_MAPRT_SAS_H

#include "format/probes.h"
#include "maprt/system.h"

enum { NODE_BITS = 18, MAX_NODES = 1 << NODE_BITS };

/* Marks a sentence that has been replaced by the node for it and all before it. */
#define SAS_INTERNED 0x80000000U

struct node {
  uint32_t parent;
  uint32_t gate;
  uint16_t heap_context;   /* of memory allocated under this node, once known */
  uint16_t origin_context; /* whose origin this node is */
  uint16_t piece_context;  /* these two are the same for carved memory */
  uint16_t piece_origin_context;
};

extern HIDDEN struct node *sas_nodes;

bool sas_begin(void);
/* Writes the nodes to a child's new segment. */
void sas_rewrite(void);
/* The parent with one call more. A recursive call gives the ancestor that made it first, and a
 * full table gives the parent. */
uint32_t sas_child(uint32_t parent, uint32_t gate);
uint32_t sas_intern(struct __parlance_thread *probes, unsigned depth);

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

/* Hands a set on to this thread. It hides the thread's own until `depth` is restored. */
static inline void sas_hand_on(struct __parlance_thread *probes, uint32_t node) {
  if (probes->depth >= __parlance_max_depth) return;
  probes->sentences[probes->depth] = node | SAS_INTERNED;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  probes->depth++;
}

#endif

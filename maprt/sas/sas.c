/* The tree of nodes. Edges are kept apart from nodes, since recursion makes some point back. */
#include "maprt/sas/sas.h"

#include "maprt/segment/segment.h"

enum { MAX_EDGES = 2 * MAX_NODES };

struct node *sas_nodes;
static struct edge *edges;
uint64_t sas_first_edges[SAS_BUCKETS];
const struct edge *sas_more_edges[SAS_BUCKETS];
static uint32_t node_count = 1;
static uint32_t edge_count;
static struct series entries = {.kind = CHUNK_NODES, .entry_size = sizeof(struct segment_node)};

bool sas_begin(void) {
  sas_nodes = system_reserve(MAX_NODES * sizeof *sas_nodes);
  edges = system_reserve(MAX_EDGES * sizeof *edges);
  return sas_nodes && edges;
}

static bool write_node(uint32_t id) {
  struct segment_node entry = {id, sas_nodes[id].parent, sas_nodes[id].slot, 0};
  return series_add(&entries, &entry);
}

void sas_rewrite(void) {
  series_restart(&entries);
  for (uint32_t id = 1; id < node_count; id++) write_node(id);
}

static uint32_t fold_or_create(uint32_t parent, uint32_t slot) {
  ASSERT(parent < node_count); /* so parents come first, and each walk up ends */
  for (uint32_t ancestor = parent; ancestor; ancestor = sas_nodes[ancestor].parent)
    if (sas_nodes[ancestor].slot == slot) return ancestor;
  if (node_count == MAX_NODES) return 0;
  sas_nodes[node_count] = (struct node){.parent = parent, .slot = slot};
  return write_node(node_count) ? ADD(node_count, 1) - 1 : 0;
}

static uint32_t add_edge(uint32_t parent, uint32_t slot) {
  uint32_t child = sas_known_child(parent, slot);
  if (child || edge_count == MAX_EDGES) return child;
  child = fold_or_create(parent, slot);
  if (!child) return 0;
  uint32_t bucket = sas_bucket(parent, slot);
  if (sas_first_edges[bucket]) {
    edges[edge_count] = (struct edge){parent, slot, child, sas_more_edges[bucket]};
    STORE(sas_more_edges[bucket], &edges[edge_count++]);
  } else {
    STORE(sas_first_edges[bucket], sas_edge_key(parent, slot) << NODE_BITS | child);
  }
  return child;
}

static SLOW_PATH uint32_t first_visit(uint32_t parent, uint32_t slot) {
  if (slot == 0 || slot >= MAX_SLOTS) return parent; /* a call in a dormant unit */
  uint32_t child = 0;
  if (LOAD(node_count) < MAX_NODES && tables_lock()) {
    child = add_edge(parent, slot);
    tables_unlock();
  }
  if (!child) segment_count_loss(LOSS_NODES);
  return child ? child : parent;
}

uint32_t sas_child(uint32_t parent, uint32_t slot) {
  uint32_t child = sas_known_child(parent, slot);
  return LIKELY(child) ? child : first_visit(parent, slot);
}

uint32_t sas_intern(struct __parlance_thread *probes, unsigned depth) {
  unsigned *sentences = probes->sentences;
  unsigned known = depth;
  while (known > 0 && !(sentences[known - 1] & SAS_INTERNED)) known--;
  uint32_t node = known ? sentences[known - 1] & ~SAS_INTERNED : probes->root;
  for (; known < depth; known++) {
    uint32_t child = sas_known_child(node, sentences[known]);
    node = LIKELY(child) ? child : first_visit(node, sentences[known]);
    sentences[known] = node | SAS_INTERNED;
  }
  return node;
}

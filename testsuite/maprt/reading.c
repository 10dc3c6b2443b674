/* Walks a segment's chunks. */
#include "testsuite/maprt/reading.h"

const void *entry_at(const struct segment_header *header, enum chunk_kind kind, size_t size,
                     size_t index) {
  for (uint64_t at = sizeof *header; at < header->used;) {
    const struct segment_chunk *chunk = (const void *)((const char *)header + at);
    assert_true(chunk->size > 0);
    at += chunk->size;
    if (chunk->kind != kind) continue;
    if (index < chunk->count) return (const char *)(chunk + 1) + index * size;
    index -= chunk->count;
  }
  return NULL;
}

const struct segment_context *context_with_id(const struct segment_header *header, uint32_t id) {
  const struct segment_context *context = entry_at(header, CHUNK_CONTEXTS, sizeof *context, id - 1);
  assert_non_null(context);
  return context;
}

static uint32_t last_slot_of(const struct segment_header *header, uint32_t id) {
  const struct segment_node *node = id ? entry_at(header, CHUNK_NODES, sizeof *node, id - 1) : NULL;
  return node ? node->slot : 0;
}

static bool matches(long wanted, uint64_t value) {
  return wanted == ANY || (uint64_t)wanted == value;
}

struct total total_of(const struct segment_header *header, struct query query) {
  struct total total = {0};
  const struct segment_record *record;
  for (size_t i = 0; (record = entry_at(header, CHUNK_RECORDS, sizeof *record, i)); i++) {
    if (record->kind != query.kind || !matches(query.key, record->any.key) ||
        !matches(query.context, record->context) || !matches(query.variant, record->variant) ||
        !matches(query.last_slot, last_slot_of(header, record->node)))
      continue;
    total.events += record->any.events;
    total.amount += record->any.amount;
    total.estimated |= record->flags & RECORD_ESTIMATED;
  }
  return total;
}

/* Adds up the costs that have one key. */
#include "nvmodel/model/costs.h"

#include "format/table.h"
#include "nvmodel/definitions/thresholds.h"

static guint hash_key(const void *key) {
  const struct cost *cost = key;
  uintptr_t parts[] = {cost->verb,
                       (uintptr_t)cost->sas,
                       (uintptr_t)cost->cause,
                       cost->line,
                       (uintptr_t)cost->array,
                       (uintptr_t)cost->field,
                       (uintptr_t)cost->alias,
                       (uintptr_t)cost->object,
                       cost->peer};
  uint64_t hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) hash = (hash ^ parts[i]) * 0x9E3779B97F4A7C15U;
  return hash >> 32;
}

static gboolean has_same_key(const void *left, const void *right) {
  const struct cost *a = left, *b = right;
  return a->verb == b->verb && a->sas == b->sas && a->cause == b->cause && a->file == b->file &&
         a->line == b->line && a->array == b->array && a->field == b->field &&
         a->pattern == b->pattern && a->stride == b->stride && a->alias == b->alias &&
         a->among == b->among && a->object == b->object && a->peer == b->peer &&
         a->buffering == b->buffering && a->file_pattern == b->file_pattern;
}

double cost_weight(const struct cost *cost) {
  return (double)cost->bytes / (cost->pattern == PATTERN_REPEATED ? REPEATED_BYTES_PER_BYTE : 1);
}

struct cost cost_share(const struct cost *whole, double share) {
  struct cost part = *whole;
  part.seconds *= share;
  part.count *= share;
  return part;
}

struct costs *costs_new(void) {
  struct costs *costs = g_new(struct costs, 1);
  costs->rows = g_ptr_array_new_with_free_func(g_free);
  costs->by_key = g_hash_table_new(hash_key, has_same_key);
  return costs;
}

void costs_free(struct costs *costs) {
  g_hash_table_unref(costs->by_key);
  g_ptr_array_unref(costs->rows);
  g_free(costs);
}

void costs_add(struct costs *costs, const struct cost *cost) {
  struct cost *row = g_hash_table_lookup(costs->by_key, cost);
  if (cost->array) cost->array->is_shown = true;
  if (!row) {
    row = g_memdup2(cost, sizeof *cost);
    g_ptr_array_add(costs->rows, row);
    g_hash_table_add(costs->by_key, row);
    return;
  }
  row->seconds += cost->seconds;
  row->bytes += cost->bytes;
  row->line_bytes += cost->line_bytes;
  row->count += cost->count;
  row->system_calls += cost->system_calls;
  row->is_estimated |= cost->is_estimated;
}

struct cost cost_by_loop(const struct cost *cost, GHashTable *set_of_loop) {
  const struct sas *sas = cost->cause ? cost->cause : cost->sas;
  void *loop = sas ? (void *)sas->loop : NULL;
  const struct sas *chosen = loop ? g_hash_table_lookup(set_of_loop, loop) : NULL;
  if (loop && !chosen) g_hash_table_insert(set_of_loop, loop, (void *)(chosen = sas));
  return (struct cost){.verb = cost->verb,
                       .sas = chosen,
                       .array = cost->array,
                       .pattern = cost->pattern,
                       .stride = cost->stride,
                       .seconds = cost->seconds,
                       .bytes = cost->bytes,
                       .line_bytes = cost->line_bytes,
                       .count = cost->count,
                       .is_estimated = cost->is_estimated};
}

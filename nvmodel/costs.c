/* Adds up the costs that have one key. */
#include "nvmodel/costs.h"

const struct verb cost_verbs[COST_VERBS] = {
    [COST_READS] = {"reads", "source"},
    [COST_WRITES] = {"writes", "source"},
    [COST_ENTERS] = {"enters", "source"},
    [COST_ITERATES] = {"iterates", "source"},
    [COST_WAITS_AT_BARRIER] = {"waits at barrier", "runtime"},
    [COST_IDLES] = {"idles", "runtime"},
    [COST_WAITS_FOR_LOCK] = {"waits for lock", "runtime"},
    [COST_IS_PROFILED] = {"is profiled", "runtime"},
    [COST_EXECUTES] = {"executes", "machine"},
    [COST_STALLS] = {"stalls", "machine"},
    [COST_IS_UNSAMPLED] = {"is unsampled", "machine"},
};

static guint hash_key(const void *key) {
  const struct cost *cost = key;
  uintptr_t parts[] = {cost->verb, (uintptr_t)cost->sas,   (uintptr_t)cost->cause,
                       cost->line, (uintptr_t)cost->array, (uintptr_t)cost->field};
  uint64_t hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) hash = (hash ^ parts[i]) * 0x9E3779B97F4A7C15U;
  return hash >> 32;
}

static gboolean has_same_key(const void *left, const void *right) {
  const struct cost *a = left, *b = right;
  return a->verb == b->verb && a->sas == b->sas && a->cause == b->cause && a->file == b->file &&
         a->line == b->line && a->array == b->array && a->field == b->field &&
         a->pattern == b->pattern;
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
  row->count += cost->count;
  row->is_estimated |= cost->is_estimated;
}

/* Sums stalls by array for each line, function and construct. Without tables no loop is known, so
 * a function stands in for its loops. */
#include "nvmodel/attribution/plain_touches.h"

/* A function's stalls explain at most this many times as much of other time: one that fills an
 * array is not to blame for a long computation that follows. */
enum { MOST_EXPLAINED = 3 };

struct plain_touches {
  GHashTable *of_line, *of_scope; /* struct shares */
  GHashTable *other_time;         /* by the innermost scope that has stalls */
};

/* Leaves out the library function that it may end in. NULL unless it is in plain code. */
static const struct sas *users_part(const struct sas *sas) {
  if (sas && sas->scope->library && sas->parent) sas = sas->parent;
  return sas && sas->scope->is_plain ? sas : NULL;
}

static size_t other_time_of(const struct plain_touches *touches, const struct noun *scope) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(touches->other_time, scope));
}

/* A function that is called from several places is given other arrays in each. */
static void add_stall(struct plain_touches *touches, const struct sas *sas, struct position at,
                      struct share share) {
  if (at.line) shares_add(touches->of_line, shares_key_of_line(at), share);
  shares_add(touches->of_scope, sas, share);
  shares_add(touches->of_scope, sas->scope, share);
  if (sas->construct && sas->construct != sas->scope)
    shares_add(touches->of_scope, sas->construct, share);
}

/* The innermost function or construct that has stalls; NULL if none. */
static const struct sas *nearest_stalling(const struct plain_touches *touches,
                                          const struct sas *sas) {
  for (; sas && sas->scope->is_plain; sas = sas->parent)
    if (g_hash_table_contains(touches->of_scope, sas->scope)) return sas;
  return NULL;
}

static void add_array_time(struct plain_touches *touches, const struct segment_record *record,
                           struct situation situation, struct array *array) {
  const struct sas *sas = users_part(situation.sas);
  if (!sas) return;
  array_mark_inexact(array, USED_WITHOUT_PROBES);
  /* Memory with no origin is a library's own, such as that of OpenMP's teams. */
  if (record->detail != SAMPLE_IN_FAULT && (array->is_plain || array->noun->file))
    add_stall(touches, sas, situation.at, (struct share){array, NULL, (double)record->amount});
}

static void add_other_time(struct plain_touches *touches, const struct segment_record *record,
                           struct situation situation) {
  const struct sas *sas = nearest_stalling(touches, users_part(situation.sas));
  if (sas && record->detail != SAMPLE_IN_FAULT)
    g_hash_table_insert(touches->other_time, (void *)sas->scope,
                        GSIZE_TO_POINTER(other_time_of(touches, sas->scope) + record->amount));
}

static void add_samples(struct plain_touches *touches, const struct process *process,
                        const struct naming *naming, bool of_arrays) {
  const GArray *records = process->segment->records;
  for (unsigned i = 0; i < records->len; i++) {
    const struct segment_record *record = &g_array_index(records, struct thread_record, i).record;
    if (record->kind != RECORD_SAMPLE || record->detail == SAMPLE_IN_ALLOCATOR || !record->amount)
      continue;
    uint64_t offset = record->offset;
    struct array *array = naming_sample(naming, record->context, &offset);
    if (of_arrays != (array != NULL)) continue;
    struct situation situation = process_at_address(process, record->node, record->where);
    if (array)
      add_array_time(touches, record, situation, array);
    else
      add_other_time(touches, record, situation);
  }
}

struct plain_touches *plain_touches_new(const struct process *process,
                                        const struct naming *naming) {
  struct plain_touches *touches = g_new(struct plain_touches, 1);
  *touches =
      (struct plain_touches){shares_table_new(), shares_table_new(), g_hash_table_new(NULL, NULL)};
  add_samples(touches, process, naming, true);
  add_samples(touches, process, naming, false);
  return touches;
}

void plain_touches_free(struct plain_touches *touches) {
  g_hash_table_unref(touches->of_line);
  g_hash_table_unref(touches->of_scope);
  g_hash_table_unref(touches->other_time);
  g_free(touches);
}

static struct shares *explaining(const struct plain_touches *touches, const struct sas *sas) {
  struct shares *of_any_call = g_hash_table_lookup(touches->of_scope, sas->scope);
  if (of_any_call->weight * MOST_EXPLAINED < (double)other_time_of(touches, sas->scope))
    return NULL;
  struct shares *of_this_call = g_hash_table_lookup(touches->of_scope, sas);
  return of_this_call ? of_this_call : of_any_call;
}

struct shares *plain_touches_find(const struct plain_touches *touches,
                                  const struct situation *situation) {
  const struct sas *sas = nearest_stalling(touches, users_part(situation->sas));
  if (!sas) return NULL;
  struct shares *of_line = g_hash_table_lookup(touches->of_line, shares_key_of_line(situation->at));
  struct shares *of_scope = explaining(touches, sas);
  return of_line && (situation->in_library || !of_scope) ? of_line : of_scope;
}

/* Sums stalls by array for each line, function and construct. Without tables no loop is known, so
 * a function stands in for its loops. */
#include "nvmodel/plain_touches.h"

/* A function's stalls explain at most this many times as much of other time: one that fills an
 * array is not to blame for a long computation that follows. */
enum { MOST_EXPLAINED = 10 };

struct plain_touches {
  GHashTable *of_line, *of_scope; /* struct shares */
  GHashTable *other_time;         /* by the innermost scope of the user's */
};

/* Leaves out the library function that it may end in. NULL unless it is in plain code. */
static const struct sas *users_part(const struct sas *sas) {
  if (sas && sas->scope->library && sas->parent) sas = sas->parent;
  return sas && sas->scope->is_plain ? sas : NULL;
}

static const void *key_of_line(struct position at) {
  return GSIZE_TO_POINTER((uint64_t)(at.file ? at.file->id : 0) << 32 | at.line);
}

static size_t other_time_of(const struct plain_touches *touches, const struct noun *scope) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(touches->other_time, scope));
}

/* A function that is called from several places is given other arrays in each. */
static void add_stall(struct plain_touches *touches, const struct sas *sas, struct position at,
                      struct share share) {
  if (at.line) shares_add(touches->of_line, key_of_line(at), share);
  shares_add(touches->of_scope, sas, share);
  shares_add(touches->of_scope, sas->scope, share);
  if (sas->construct && sas->construct != sas->scope)
    shares_add(touches->of_scope, sas->construct, share);
}

static void add_sample(struct plain_touches *touches, const struct segment_record *record,
                       struct situation situation, struct array *array) {
  const struct sas *sas = users_part(situation.sas);
  if (!sas || record->detail == SAMPLE_IN_ALLOCATOR || !record->amount) return;
  if (array) array_mark_inexact(array, USED_WITHOUT_PROBES);
  if (record->detail == SAMPLE_IN_FAULT) return;
  /* Memory with no origin is a library's own, such as that of OpenMP's teams. */
  if (array && (array->is_plain || array->noun->file))
    add_stall(touches, sas, situation.at, (struct share){array, NULL, (double)record->amount});
  else if (!array)
    g_hash_table_insert(touches->other_time, (void *)sas->scope,
                        GSIZE_TO_POINTER(other_time_of(touches, sas->scope) + record->amount));
}

struct plain_touches *plain_touches_new(const struct process *process,
                                        const struct naming *naming) {
  const GArray *records = process->segment->records;
  struct plain_touches *touches = g_new(struct plain_touches, 1);
  *touches =
      (struct plain_touches){shares_table_new(), shares_table_new(), g_hash_table_new(NULL, NULL)};
  for (unsigned i = 0; i < records->len; i++) {
    const struct segment_record *record = &g_array_index(records, struct thread_record, i).record;
    uint64_t offset = record->offset;
    if (record->kind == RECORD_SAMPLE)
      add_sample(touches, record, process_at_address(process, record->node, record->where),
                 naming_sample(naming, record->context, &offset));
  }
  return touches;
}

void plain_touches_free(struct plain_touches *touches) {
  g_hash_table_unref(touches->of_line);
  g_hash_table_unref(touches->of_scope);
  g_hash_table_unref(touches->other_time);
  g_free(touches);
}

static struct shares *explaining(const struct plain_touches *touches, const struct sas *sas,
                                 double time) {
  struct shares *of_any_call = g_hash_table_lookup(touches->of_scope, sas->scope);
  if (!of_any_call || of_any_call->weight * MOST_EXPLAINED < time) return NULL;
  struct shares *of_this_call = g_hash_table_lookup(touches->of_scope, sas);
  return of_this_call ? of_this_call : of_any_call;
}

struct shares *plain_touches_find(const struct plain_touches *touches,
                                  const struct situation *situation) {
  const struct sas *sas = users_part(situation->sas);
  if (!sas) return NULL;
  double time = (double)other_time_of(touches, sas->scope);
  struct shares *shares = NULL;
  if (situation->in_library || !explaining(touches, sas, time))
    shares = g_hash_table_lookup(touches->of_line, key_of_line(situation->at));
  for (; sas && sas->scope->is_plain && !shares; sas = sas->parent)
    shares = explaining(touches, sas, time);
  return shares;
}

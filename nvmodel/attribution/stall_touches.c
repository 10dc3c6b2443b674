/* Sums stalls by array for each line, function and construct. Without tables no loop is known, so
 * a function stands in for its loops. */
#include "nvmodel/attribution/stall_touches.h"

#include "nvmodel/attribution/activity.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

/* A line's stalls explain far more than a function's: `y[i] = cos(x[i])` seldom stalls. */
enum { MOST_EXPLAINED_ON_LINE = 50 };

struct stall_touches {
  GHashTable *of_line, *of_scope; /* struct shares */
  GHashTable *other_time;         /* by the innermost scope that has stalls */
  GHashTable *other_time_of_line;
  GHashTable *spans; /* of a scope's stalls, and of a set's other samples */
};

/* Leaves out the library function that it may end in. NULL unless it is in uninstrumented code. */
static const struct sas *users_part(const struct sas *sas) {
  if (sas && sas->scope->library && sas->parent) sas = sas->parent;
  return sas && sas->scope->is_uninstrumented ? sas : NULL;
}

/* A function that is called from several places is given other arrays in each. */
static void add_stall(struct stall_touches *touches, const struct sas *sas, struct position at,
                      struct share share) {
  if (at.line) shares_add(touches->of_line, shares_key_of_line(at), share);
  shares_add(touches->of_scope, sas, share);
  shares_add(touches->of_scope, sas->scope, share);
  if (sas->construct && sas->construct != sas->scope)
    shares_add(touches->of_scope, sas->construct, share);
}

/* The innermost function or construct that has stalls; NULL if none. */
static const struct sas *nearest_stalling(const struct stall_touches *touches,
                                          const struct sas *sas) {
  for (; sas && sas->scope->is_uninstrumented; sas = sas->parent)
    if (g_hash_table_contains(touches->of_scope, sas->scope)) return sas;
  return NULL;
}

static void add_array_time(struct stall_touches *touches, const struct segment_record *record,
                           struct call_path path, struct array *array) {
  const struct sas *sas = users_part(path.sas);
  if (!sas) return;
  array_mark_inexact(array, USED_WITHOUT_PROBES);
  if (record->sample_kind == SAMPLE_IN_FAULT || !is_programs_array(array)) return;
  add_stall(touches, sas, path.at, (struct share){array, NULL, (double)record->sample.time});
  spans_extend(touches->spans, sas->scope, record->sample.span);
}

static void add_other_time(struct stall_touches *touches, const struct segment_record *record,
                           struct call_path path) {
  const struct sas *sas = nearest_stalling(touches, users_part(path.sas));
  if (!sas || record->sample_kind == SAMPLE_IN_FAULT) return;
  map_add(touches->other_time, sas->scope, record->sample.time);
  map_add(touches->other_time_of_line, shares_key_of_line(path.at), record->sample.time);
  spans_extend(touches->spans, path.sas, record->sample.span);
}

static void add_samples(struct stall_touches *touches, const struct process *process,
                        const struct naming *naming, bool of_arrays) {
  FOR_EACH(const struct thread_record, entry, process->segment->records) {
    const struct segment_record *record = &entry->record;
    if (record->kind != RECORD_SAMPLE || record->sample_kind == SAMPLE_IN_ALLOCATOR ||
        !record->sample.time)
      continue;
    struct array *array = naming_context(naming, record->context);
    if (of_arrays != (array != NULL)) continue;
    struct call_path path = call_path_at_address(process, record->node, record->sample.instruction);
    if (array)
      add_array_time(touches, record, path, array);
    else
      add_other_time(touches, record, path);
  }
}

struct stall_touches *stall_touches_new(const struct process *process,
                                        const struct naming *naming) {
  struct stall_touches *touches = g_new(struct stall_touches, 1);
  *touches =
      (struct stall_touches){shares_table_new(), shares_table_new(), g_hash_table_new(NULL, NULL),
                             g_hash_table_new(NULL, NULL), map_of_structs()};
  add_samples(touches, process, naming, true);
  add_samples(touches, process, naming, false);
  return touches;
}

void stall_touches_free(struct stall_touches *touches) {
  g_hash_table_unref(touches->of_line);
  g_hash_table_unref(touches->of_scope);
  g_hash_table_unref(touches->other_time);
  g_hash_table_unref(touches->other_time_of_line);
  g_hash_table_unref(touches->spans);
  g_free(touches);
}

/* A callee that runs before the stalls or after them is in no loop with them. */
static bool runs_among_stalls(const struct stall_touches *touches, const struct sas *callee,
                              const struct noun *scope) {
  const struct span *own = g_hash_table_lookup(touches->spans, callee);
  const struct span *stalls = g_hash_table_lookup(touches->spans, scope);
  if (!own || !stalls) return true;
  int64_t shared = (int64_t)MIN(own->last, stalls->last) - MAX(own->first, stalls->first);
  return 2 * shared >= (int64_t)own->last - own->first;
}

static struct shares *explaining(const struct stall_touches *touches, const struct sas *sas,
                                 const struct call_path *path) {
  struct shares *of_any_call = g_hash_table_lookup(touches->of_scope, sas->scope);
  if (of_any_call->weight * MOST_EXPLAINED < (double)map_sum(touches->other_time, sas->scope))
    return NULL;
  if (path->sas != sas && !runs_among_stalls(touches, path->sas, sas->scope)) return NULL;
  struct shares *of_this_call = g_hash_table_lookup(touches->of_scope, sas);
  return of_this_call ? of_this_call : of_any_call;
}

struct split stall_touches_find(const struct stall_touches *touches, const struct call_path *path) {
  const struct sas *sas = nearest_stalling(touches, users_part(path->sas));
  if (!sas) return (struct split){0};
  const void *line = shares_key_of_line(path->at);
  struct shares *of_line = g_hash_table_lookup(touches->of_line, line);
  struct shares *of_scope = explaining(touches, sas, path);
  if (of_scope && !(of_line && path->in_library)) return (struct split){of_scope, 1};
  return split_by_stalls(of_line, (double)map_sum(touches->other_time_of_line, line),
                         MOST_EXPLAINED_ON_LINE);
}

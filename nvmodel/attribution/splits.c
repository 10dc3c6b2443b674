/* Time is split by the bytes that its code moves, as far as those can explain it, and else by the
 * code's stalls. */
#include "nvmodel/attribution/splits.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

#include <string.h>

/* In nanoseconds. Time counts in full up to each of these, and not at all from FADE times as much.
 */
enum {
  /* For each iteration of the loop that makes it. The functions of libm take a hundredth of that.
   */
  SHORT_CALL = 5000,
  /* For each byte that the calling line moves. A product of large matrices takes a tenth. */
  LIBRARY_TIME_PER_BYTE = 250,
  /* A loop may work out one element for a long time, as for a pixel of a fractal. */
  LOOP_TIME_PER_BYTE = 20000,
  FADE = 3,
};

/* A scope in one call context, or all that a line of it calls in libraries. */
struct code {
  const struct sas *sas;
  uint32_t library_line;
};

struct code_sums {
  double time;       /* with all that it calls */
  double other_time; /* its own, less the stalls */
  double repeats;    /* of a loop's or a construct's body */
};

struct splits {
  const struct attribution *attribution;
  GHashTable *codes;   /* struct code_sums */
  GHashTable *stalls;  /* struct shares, by code */
  GHashTable *repeats; /* by noun, for a context that has no counts of its own */
  GHashTable *claimed; /* the time that is to be split by each of the struct shares */
};

static void *key_of(struct code code) {
  return pair_key(code.sas ? code.sas->id : 0, code.library_line);
}

static struct code_sums *code_add(struct splits *splits, struct code key) {
  return map_struct(splits->codes, key_of(key), sizeof(struct code_sums));
}

static const struct code_sums *code_find(const struct splits *splits, struct code key) {
  static const struct code_sums unseen;
  const struct code_sums *code = g_hash_table_lookup(splits->codes, key_of(key));
  return code ? code : &unseen;
}

/* Has no set if there is none but a library's function. */
static struct code code_of(const struct call_path *path) {
  const struct sas *sas = path->sas;
  if (!path->in_library) return (struct code){.sas = sas};
  return (struct code){sas && sas->scope->library ? sas->parent : sas,
                       .library_line = MAX(path->at.line, 1)};
}

static void add_amount(GHashTable *table, const void *key, double amount) {
  *(double *)map_struct(table, key, sizeof amount) += amount;
}

static double amount_of(GHashTable *table, const void *key) {
  const double *sum = g_hash_table_lookup(table, key);
  return sum ? *sum : 0;
}

static double fraction_within(double time, double limit) {
  return time <= limit ? 1 : time >= FADE * limit ? 0 : (FADE - time / limit) / (FADE - 1);
}

/* Calls are not counted, so each is taken to be made in every iteration of the loop around it.
 * Where those were not counted either, there is no telling. */
static double short_fraction(const struct splits *splits, const struct sas *caller, double time) {
  while (caller && !sas_is_loop(caller)) caller = caller->parent;
  if (!caller) return 1;
  double repeats = code_find(splits, (struct code){.sas = caller})->repeats;
  if (repeats == 0) repeats = amount_of(splits->repeats, caller->scope);
  return repeats == 0 ? 1 : fraction_within(time, repeats * SHORT_CALL);
}

/* The nearest loop that touches arrays, as far as all calls on the way from it are short. */
static struct split by_loop(const struct splits *splits, const struct call_path *path) {
  const struct sas *owner;
  struct split split = {touches_of_scopes(splits->attribution->touches, path, &owner), 1};
  if (!split.shares) return split;
  struct code code = code_of(path);
  if (code.library_line)
    split.fraction = short_fraction(splits, code.sas, code_find(splits, code)->time);
  for (const struct sas *sas = code.sas; sas && sas != owner; sas = sas->parent) {
    if (sas->scope->kind != NOUN_FUNCTION) continue;
    double time = code_find(splits, (struct code){.sas = sas})->time;
    split.fraction = MIN(split.fraction, short_fraction(splits, sas->parent, time));
  }
  return split;
}

static struct split limited(const struct splits *splits, struct split split, double time_per_byte) {
  if (split.shares)
    split.fraction *= fraction_within(amount_of(splits->claimed, split.shares),
                                      split.shares->weight * time_per_byte);
  return split;
}

static struct shares *of_calling_line(const struct splits *splits, const struct call_path *path) {
  if (!path->in_library) return NULL;
  return touches_of_line(splits->attribution->touches, path);
}

static struct split by_stalls(const struct splits *splits, const struct call_path *path) {
  const struct code_sums *code = code_find(splits, code_of(path));
  return split_by_stalls(g_hash_table_lookup(splits->stalls, code), code->other_time,
                         MOST_EXPLAINED);
}

/* What goes before the loop's arrays. A library that stalls much has arrays of its own. */
static struct split without_loop(const struct splits *splits, const struct call_path *path) {
  struct split split = stall_touches_find(splits->attribution->stall_touches, path);
  if (split.fraction > 0 || !path->in_library) return split;
  split = limited(splits, (struct split){of_calling_line(splits, path), 1}, LIBRARY_TIME_PER_BYTE);
  if (split.shares && split.fraction > 0) return split;
  split = by_stalls(splits, path);
  return split.fraction == 1 ? split : (struct split){0};
}

struct split splits_find(const struct splits *splits, const struct call_path *path) {
  if (!code_of(path).sas) return (struct split){0};
  struct split split = without_loop(splits, path);
  if (split.fraction > 0) return split;
  split = limited(splits, by_loop(splits, path), LOOP_TIME_PER_BYTE);
  if (split.shares && split.fraction > 0) return split;
  split = by_stalls(splits, path);
  return path->in_library || split.fraction == 1 ? split : (struct split){0};
}

/* A worksharing loop's calls of the OpenMP runtime are on the line of its pragma. */
static void add_repeats(struct splits *splits, const struct cost *cost) {
  const struct sas *sas = cost->sas;
  if (!sas || !VERB_IS_IN(cost->verb, CONTROL_VERBS)) return;
  code_add(splits, (struct code){.sas = sas})->repeats += cost->count;
  add_amount(splits->repeats, sas->scope, cost->count);
  if (sas->parent && sas->parent->scope->kind == NOUN_CONSTRUCT &&
      strstr(sas->parent->scope->name, "for"))
    code_add(splits, (struct code){.sas = sas->parent})->repeats += cost->count;
}

struct other_sample {
  struct call_path path;
  double time;
};

static void add_sample(struct splits *splits, const struct segment_record *record, GArray *others) {
  struct array *array = naming_context(splits->attribution->naming, record->context);
  struct other_sample sample = {
      call_path_at_address(splits->attribution->process, record->node, record->sample.instruction),
      (double)record->sample.time};
  struct code key = code_of(&sample.path);
  if (!key.sas) return;
  struct code_sums *code = code_add(splits, key);
  if (key.library_line) code->time += sample.time;
  for (const struct sas *sas = key.sas; sas; sas = sas->parent)
    if (sas->scope->kind == NOUN_FUNCTION)
      code_add(splits, (struct code){.sas = sas})->time += sample.time;
  if (record->sample_kind == SAMPLE_IN_FAULT || record->sample_kind == SAMPLE_IN_ALLOCATOR) return;
  if (array) {
    if (is_programs_array(array))
      shares_add(splits->stalls, code, (struct share){array, NULL, sample.time});
    return;
  }
  code->other_time += sample.time;
  const struct shares *of_line = of_calling_line(splits, &sample.path);
  if (of_line) add_amount(splits->claimed, of_line, sample.time);
  g_array_append_val(others, sample);
}

static void claim_for_loop(struct splits *splits, const struct other_sample *sample) {
  if (without_loop(splits, &sample->path).fraction > 0) return;
  struct split split = by_loop(splits, &sample->path);
  if (split.shares) add_amount(splits->claimed, split.shares, sample->time * split.fraction);
}

struct splits *splits_new(const struct attribution *attribution) {
  struct splits *splits = g_new(struct splits, 1);
  *splits = (struct splits){attribution, g_hash_table_new_full(hash_pair, NULL, NULL, g_free),
                            shares_table_new(), map_of_structs(), map_of_structs()};
  FOR_EACH(const struct thread_work, thread, attribution->threads) {
    const GPtrArray *counts = thread->costs->rows;
    for (unsigned i = 0; i < counts->len; i++) add_repeats(splits, counts->pdata[i]);
  }
  g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(struct other_sample));
  FOR_EACH(const struct thread_record, entry, attribution->process->segment->records) {
    if (entry->record.kind == RECORD_SAMPLE && entry->record.sample.time)
      add_sample(splits, &entry->record, others);
  }
  FOR_EACH(const struct other_sample, sample, others) { claim_for_loop(splits, sample); }
  return splits;
}

void splits_free(struct splits *splits) {
  g_hash_table_unref(splits->codes);
  g_hash_table_unref(splits->stalls);
  g_hash_table_unref(splits->repeats);
  g_hash_table_unref(splits->claimed);
  g_free(splits);
}

struct split splits_add(const struct splits *splits, const struct call_path *path,
                        const struct cost *whole, struct costs *costs) {
  struct split split = whole->array ? (struct split){0} : splits_find(splits, path);
  struct cost rest = cost_share(whole, 1 - split.fraction);
  if (split.fraction < 1) costs_add(costs, &rest);
  FOR_EACH_SHARE(share, split.shares) {
    struct cost part = cost_share(whole, split.fraction * share->weight / split.shares->weight);
    part.array = share->array;
    part.alias = share->alias;
    part.among = shares_set(split.shares, splits->attribution->process->model->arrays);
    costs_add(costs, &part);
  }
  return split;
}

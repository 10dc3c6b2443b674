/* Columns are of no help, since they are those of the rewritten text. So each loop of the machine
 * code goes to the scope that alone touches the arrays on which it stalls, or in whose team it
 * runs. The loops that give no such hint go to the remaining scopes, in order. */
#include "nvmodel/attribution/shared_lines.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

#include <string.h>

enum {
  LONGEST_LOOP = 4096,
  /* A scope that iterates this many times less than another on its line is taken to cost nothing.
   */
  NEGLIGIBLE = 1000,
};

/* A sample at a place with an ambiguity. */
struct sample {
  const struct segment_record *record;
  struct module *module;
  struct place *place;
  uint64_t address; /* as the file has it */
  const struct ambiguity *ambiguity;
  const struct noun *hint; /* the scope that the sample itself points to, if any */
};

struct machine_loop {
  uint64_t begin, end;
  GArray *samples;
  double time;
  const struct noun *scope;
};

struct counts {
  GHashTable *arrays; /* the set that each candidate scope touches, with all inside it */
  GHashTable *runs;   /* its entries and iterations, likewise */
};

static void add_count(const struct counts *counts, const struct cost *cost) {
  bool is_run = VERB_IS_IN(cost->verb, CONTROL_VERBS);
  for (const struct sas *sas = cost->sas; sas; sas = sas->parent) {
    GHashTable *arrays = g_hash_table_lookup(counts->arrays, sas->scope);
    if (arrays && cost->array) g_hash_table_add(arrays, cost->array);
    if (arrays && is_run) map_add(counts->runs, sas->scope, (size_t)MIN(cost->count, 0x1p62));
  }
}

static const struct noun *only_toucher(const struct counts *counts, const GPtrArray *scopes,
                                       const struct array *array) {
  const struct noun *found = NULL;
  for (unsigned i = 0; i < scopes->len; i++) {
    if (!g_hash_table_contains(g_hash_table_lookup(counts->arrays, scopes->pdata[i]), array))
      continue;
    if (found) return NULL;
    found = scopes->pdata[i];
  }
  return found;
}

static bool encloses(const struct noun *outer, const struct noun *inner) {
  while (inner && inner != outer) inner = inner->parent;
  return inner;
}

static const struct noun *only_one_within(const GPtrArray *scopes, const struct noun *construct) {
  const struct noun *found = NULL;
  for (unsigned i = 0; construct && i < scopes->len; i++) {
    if (!encloses(construct, scopes->pdata[i])) continue;
    if (found) return NULL;
    found = scopes->pdata[i];
  }
  return found;
}

/* A construct stays in the master's set after its end, so it says something only of outlined code.
 */
static const struct noun *hint_of(const struct attribution *attribution,
                                  const struct counts *counts, const struct sample *sample) {
  const struct segment_record *record = sample->record;
  const struct array *array = naming_context(attribution->naming, record->context);
  const struct noun *scope = array ? only_toucher(counts, sample->ambiguity->scopes, array) : NULL;
  if (scope) return scope;
  const char *symbol = module_symbol_at(sample->module, sample->address);
  const struct node *node = process_node(attribution->process, record->node);
  bool is_outlined = symbol && (strstr(symbol, "._omp_fn") || strstr(symbol, ".omp_"));
  return is_outlined && node && node->sas
             ? only_one_within(sample->ambiguity->scopes, node->sas->construct)
             : NULL;
}

/* Up to the first jump back over the address; the address alone if there is none. */
static struct machine_loop loop_around(const struct sample *sample) {
  const struct machine_code *code = module_code(sample->module);
  for (uint64_t at = sample->address; at < sample->address + LONGEST_LOOP;) {
    struct instruction instruction = machine_code_at(code, at);
    enum operation operation = instruction.operation;
    if (operation == OPERATION_RETURN || operation == OPERATION_STOP) break;
    if ((operation == OPERATION_JUMP || operation == OPERATION_BRANCH) &&
        sample->address - instruction.target < LONGEST_LOOP)
      return (struct machine_loop){.begin = instruction.target, .end = at};
    at = instruction.next;
  }
  return (struct machine_loop){.begin = sample->address, .end = sample->address};
}

static void free_loop(void *element) {
  struct machine_loop *loop = element;
  g_array_unref(loop->samples);
  g_free(loop);
}

/* Returns `struct machine_loop`. */
static GPtrArray *gather_loops(const GArray *samples) {
  GPtrArray *loops = g_ptr_array_new_with_free_func(free_loop);
  g_autoptr(GHashTable) by_end = g_hash_table_new(g_int64_hash, g_int64_equal);
  FOR_EACH(const struct sample, sample, samples) {
    struct machine_loop around = loop_around(sample);
    struct machine_loop *loop = g_hash_table_lookup(by_end, &around.end);
    if (!loop) {
      loop = g_memdup2(&around, sizeof around);
      loop->samples = g_array_new(FALSE, FALSE, sizeof *sample);
      g_ptr_array_add(loops, loop);
      g_hash_table_insert(by_end, &loop->end, loop);
    }
    g_array_append_vals(loop->samples, sample, 1);
    loop->time += sample->record->sample.time;
  }
  return loops;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define ELEMENT(type, pointer) (*(const struct type *const *)(pointer))

static int by_time(const void *a, const void *b) {
  return ORDER(ELEMENT(machine_loop, b)->time, ELEMENT(machine_loop, a)->time);
}

/* A loop may have several jumps back. The busiest part takes in those that overlap it, so that an
 * outer loop with a few samples does not join all its inner ones. */
static void join_overlapping(GPtrArray *loops) {
  g_ptr_array_sort(loops, by_time);
  for (unsigned i = 0; i < loops->len; i++) {
    struct machine_loop *busy = loops->pdata[i];
    for (unsigned j = loops->len; --j > i;) {
      const struct machine_loop *other = loops->pdata[j];
      if (other->begin > busy->end || other->end < busy->begin) continue;
      g_array_append_vals(busy->samples, other->samples->data, other->samples->len);
      busy->time += other->time;
      g_ptr_array_remove_index(loops, j);
    }
  }
}

static const struct noun *most_pointed_to(const GArray *samples, const GPtrArray *scopes) {
  const struct noun *best = NULL;
  double longest = 0;
  for (unsigned i = 0; i < scopes->len; i++) {
    double time = 0;
    FOR_EACH(const struct sample, sample, samples) {
      if (sample->hint == scopes->pdata[i]) time += sample->record->sample.time;
    }
    if (time > longest) best = scopes->pdata[i];
    longest = MAX(longest, time);
  }
  return best;
}

static int by_address(const void *a, const void *b) {
  return ORDER(ELEMENT(machine_loop, a)->end, ELEMENT(machine_loop, b)->end);
}

static int by_runs(const void *a, const void *b, void *runs) {
  return ORDER(map_sum(runs, ELEMENT(noun, b)), map_sum(runs, ELEMENT(noun, a)));
}

static int by_source(const void *a, const void *b) {
  return ORDER(ELEMENT(noun, a)->id, ELEMENT(noun, b)->id);
}

/* The busiest loops go to the scopes that ran most, and any others to the first of those. */
static void pair_off(const struct counts *counts, GPtrArray *loops, GPtrArray *scopes) {
  g_ptr_array_sort(loops, by_time);
  g_ptr_array_sort_with_data(scopes, by_runs, counts->runs);
  for (unsigned i = 0; i < loops->len; i++)
    ((struct machine_loop *)loops->pdata[i])->scope = scopes->pdata[0];
  int pairs = (int)MIN(loops->len, scopes->len);
  g_ptr_array_set_size(loops, pairs);
  g_ptr_array_set_size(scopes, pairs);
  g_ptr_array_sort(loops, by_address);
  g_ptr_array_sort(scopes, by_source);
  for (int i = 0; i < pairs; i++)
    ((struct machine_loop *)loops->pdata[i])->scope = scopes->pdata[i];
}

/* Those that ran and have no loop yet; or else the one that ran most. */
static GPtrArray *remaining_scopes(const struct counts *counts, GPtrArray *scopes,
                                   GHashTable *taken) {
  GPtrArray *remaining = g_ptr_array_new();
  const struct noun *busiest = scopes->pdata[0];
  for (unsigned i = 0; i < scopes->len; i++)
    if (map_sum(counts->runs, scopes->pdata[i]) > map_sum(counts->runs, busiest))
      busiest = scopes->pdata[i];
  for (unsigned i = 0; i < scopes->len; i++)
    if (map_sum(counts->runs, scopes->pdata[i]) > map_sum(counts->runs, busiest) / NEGLIGIBLE &&
        !g_hash_table_contains(taken, scopes->pdata[i]))
      g_ptr_array_add(remaining, scopes->pdata[i]);
  if (!remaining->len) g_ptr_array_add(remaining, (void *)busiest);
  return remaining;
}

/* Two functions may be inlined into one loop, so a sample's own hint has the last word. */
static void resolve_loop(const struct machine_loop *loop) {
  for (int has_hint = 0; has_hint <= 1; has_hint++)
    FOR_EACH(const struct sample, sample, loop->samples) {
      if ((sample->hint != NULL) == has_hint)
        sample->place->positions[sample->ambiguity->position].scope =
            has_hint ? sample->hint : loop->scope;
    }
}

static void resolve_line(const struct counts *counts, const GArray *samples) {
  GPtrArray *scopes = g_array_index(samples, struct sample, 0).ambiguity->scopes;
  g_autoptr(GPtrArray) loops = gather_loops(samples);
  join_overlapping(loops);
  g_autoptr(GPtrArray) without_hint = g_ptr_array_new();
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < loops->len; i++) {
    struct machine_loop *loop = loops->pdata[i];
    loop->scope = most_pointed_to(loop->samples, scopes);
    if (loop->scope)
      g_hash_table_add(taken, (void *)loop->scope);
    else
      g_ptr_array_add(without_hint, loop);
  }
  g_autoptr(GPtrArray) remaining = remaining_scopes(counts, scopes, taken);
  pair_off(counts, without_hint, remaining);
  for (unsigned i = 0; i < loops->len; i++) resolve_loop(loops->pdata[i]);
}

/* `lines` has the `struct sample` for each list of scopes. */
static void add_samples(const struct process *process, const struct counts *counts,
                        const struct segment_record *record, GHashTable *lines) {
  struct sample sample = {record, .place = process_find_place(process, record->sample.instruction)};
  if (!sample.place || !sample.place->ambiguities) return;
  sample.module = process_module_at(process, record->sample.instruction, &sample.address);
  FOR_EACH(const struct ambiguity, ambiguity, sample.place->ambiguities) {
    const GPtrArray *scopes = ambiguity->scopes;
    for (unsigned i = 0; i < scopes->len; i++)
      if (!g_hash_table_contains(counts->arrays, scopes->pdata[i]))
        g_hash_table_insert(counts->arrays, scopes->pdata[i], g_hash_table_new(NULL, NULL));
    sample.ambiguity = ambiguity;
    g_autoptr(GBytes) key = g_bytes_new_static(scopes->pdata, scopes->len * sizeof(void *));
    if (!g_hash_table_contains(lines, key))
      g_hash_table_insert(lines, g_bytes_ref(key), g_array_new(FALSE, FALSE, sizeof sample));
    g_array_append_val(g_hash_table_lookup(lines, key), sample);
  }
}

void shared_lines_resolve(const struct attribution *attribution) {
  g_autoptr(GHashTable) arrays =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
  g_autoptr(GHashTable) runs = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) lines = g_hash_table_new_full(
      g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, (GDestroyNotify)g_array_unref);
  struct counts counts = {arrays, runs};
  FOR_EACH(const struct thread_record, entry, attribution->process->segment->records) {
    if (entry->record.kind == RECORD_SAMPLE && entry->record.sample.instruction)
      add_samples(attribution->process, &counts, &entry->record, lines);
  }
  if (!g_hash_table_size(lines)) return;
  FOR_EACH(const struct thread_work, thread, attribution->threads) {
    const GPtrArray *rows = thread->costs->rows;
    for (unsigned i = 0; i < rows->len; i++) add_count(&counts, rows->pdata[i]);
  }
  FOR_EACH_ENTRY(line, lines) {
    FOR_EACH(struct sample, sample, line.value) {
      sample->hint = hint_of(attribution, &counts, sample);
    }
    resolve_line(&counts, line.value);
  }
  g_hash_table_remove_all(attribution->process->call_paths); /* they may be in other scopes now */
}

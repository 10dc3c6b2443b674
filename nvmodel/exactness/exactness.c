/* Goes through the ways in which an access can go uncounted, and marks the arrays that each could
 * concern. */
#include "nvmodel/exactness/exactness.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/exactness/links.h"
#include "nvmodel/naming/flows.h"
#include "nvmodel/process/checks.h"

#include <string.h>

struct evidence {
  const struct process *process;
  const struct naming *naming;
  const struct links *links;
  GHashTable *sampled_types, *sampled_names;
  GHashTable *skipped_types; /* to the name of a function that never ran its probes */
  bool is_pool_swept;
};

static void G_GNUC_PRINTF(3, 4)
    mark(const struct evidence *evidence, struct array *array, const char *format, ...) {
  if (array_lacks_accesses(array)) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *because = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  array_mark_inexact(array, nouns_intern(evidence->process->model->nouns, because));
}

static const char *why_counts_are_missing(const struct process *process) {
  const struct segment_header *header = &process->segment->header;
  if (process->segment->is_running) return "the run is still going";
  if (header->flags & SEGMENT_LACKS_COUNTS) return "the probes could not be turned on";
  if (header->losses[LOSS_LOGGED_COUNTS]) return "some counts came too fast to be read";
  if (!(header->flags & SEGMENT_ENDED)) return "its process was cut short";
  if (process->segment->is_damaged) return "its process left a damaged segment";
  if (process->lacks_tables) return "the tables of some units are missing";
  if (header->losses[LOSS_RECORDS] || header->losses[LOSS_CONTEXTS] ||
      header->losses[LOSS_THREADS] || header->losses[LOSS_ARRAYS])
    return "the runtime ran out of room";
  if (header->losses[LOSS_INTERRUPTED]) return "a signal handler interrupted the runtime";
  if (header->losses[LOSS_SANDBOX]) return "its process entered a sandbox";
  if (header->losses[LOSS_UNFINISHED]) return "a loop or a statement never came to its end";
  return NULL;
}

static void mark_skipped(const struct evidence *evidence, struct array *array,
                         const char *function) {
  mark(evidence, array, "%s dispatches by computed goto, and has probes only under --exact",
       function);
}

/* What ran in a clean copy may have gone to arrays that the probed one never saw. */
static void note_clean_site(struct evidence *evidence, const struct unit *unit,
                            const struct table_site *site) {
  enum coverage coverage = process_coverage(evidence->process, unit, site->scope);
  const char *callee = table_text(&unit->table, site->field);
  if (coverage == ALWAYS_PROBED || site->slot == TABLE_NONE ||
      (site->verbs & VERB_HANDS_OVER &&
       g_hash_table_contains(evidence->links->probed_callees, callee)))
    return;
  const char *function = unit->scopes[site->scope]->function->name;
  void *type = (void *)table_text(&unit->table, site->element_type);
  if (site->array != TABLE_NONE && coverage == NEVER_PROBED) {
    mark_skipped(evidence, unit->arrays[site->array], function);
  } else if (site->array != TABLE_NONE) {
    array_mark_estimated(unit->arrays[site->array], false);
  } else {
    if (coverage == NEVER_PROBED)
      g_hash_table_insert(evidence->skipped_types, type, (void *)function);
    g_hash_table_add(evidence->sampled_types, type);
    g_hash_table_add(evidence->sampled_names, (void *)table_text(&unit->table, site->name));
  }
}

static void note_clean_sites(struct evidence *evidence) {
  FOR_EACH_ENTRY(entry, evidence->process->coverage) {
    const struct unit *unit = entry.key;
    for (uint32_t i = 0; i < unit->table.header->site_count; i++)
      note_clean_site(evidence, unit, &unit->table.sites[i]);
  }
}

static void judge_type(const struct evidence *evidence, struct array *array, const char *type) {
  if (g_hash_table_contains(evidence->links->uncounted_types, type))
    mark(evidence, array, "some accesses to elements of type %s have no probe",
         *type ? type : "void");
  if (!(array->flags & (ADDRESS_LENT | ADDRESS_ESCAPES))) return;
  const char *function = g_hash_table_lookup(evidence->skipped_types, type);
  if (function) mark_skipped(evidence, array, function);
  if (g_hash_table_contains(evidence->sampled_types, type)) array_mark_estimated(array, false);
}

static bool is_suballocation(const struct array *array) {
  return strcmp(array->storage, "pool") == 0;
}

/* As in clearing a whole pool, which counts for the one suballocation where it starts. */
static bool sweeps_pool(const struct array *array, const char *type, uint64_t bytes) {
  return is_suballocation(array) && (!*type || g_str_has_suffix(type, "char")) &&
         g_strcmp0(type, array->element_type) != 0 && bytes > array->block_bytes;
}

static void judge_site(struct evidence *evidence, const struct segment_record *record,
                       const struct unit *unit, const struct table_site *site) {
  struct array *array = naming_site(evidence->naming, unit, site, record->context);
  const char *function = table_text(&unit->table, site->field);
  if (!array || !record->count.executions) return;
  const char *type = table_text(&unit->table, site->element_type);
  judge_type(evidence, array, type);
  evidence->is_pool_swept |= sweeps_pool(array, type, site->bytes * record->count.executions);
  if (site->verbs & VERB_PASSES &&
      links_verbs_of_passing(evidence->links, &unit->table, site) & VERB_UNCOUNTED)
    array_mark_inexact(array, "some of its elements are arguments whose accesses have no probe");
  if (!(site->verbs & VERB_HANDS_OVER)) return;
  array->is_shown = true;
  if (!g_hash_table_contains(evidence->links->probed_callees, function))
    mark(evidence, array, "handed to %s, which is not instrumented", function);
}

static void judge_counts(struct evidence *evidence) {
  FOR_EACH(struct thread_record, entry, evidence->process->segment->records) {
    const struct segment_record *record = &entry->record;
    const struct slot *slot =
        record->kind == RECORD_COUNT ? process_slot(evidence->process, record->count.slot) : NULL;
    for (const GSList *site = slot ? slot->sites : NULL; site; site = site->next)
      judge_site(evidence, record, slot->unit, site->data);
  }
}

/* Memory that the program names or carves up may have come from anywhere. */
static void judge_context(const struct evidence *evidence, const struct segment_context *context) {
  struct array *array = naming_context(evidence->naming, context->id);
  if (!array || context->kind == CONTEXT_STATIC || context->kind == CONTEXT_STACK) return;
  if (context->kind == CONTEXT_HEAP) {
    array->flags |= flags_of_allocation(process_node(evidence->process, context->origin));
    if (array->flags & CALL_TOUCHES_ALLOCATION)
      array_mark_inexact(array, "the library code that allocates it is not instrumented");
    return;
  }
  array->flags |= ADDRESS_ESCAPES;
  if (evidence->links->foreign)
    mark(evidence, array, "it may be memory of %s, which is not instrumented",
         evidence->links->foreign);
}

static void judge_array(const struct evidence *evidence, struct array *array) {
  const char *because = why_counts_are_missing(evidence->process);
  if (because) array_mark_inexact(array, because);
  judge_type(evidence, array, array->element_type ? array->element_type : "");
  if (g_hash_table_contains(evidence->links->in_whole_records, array->noun->name))
    array_mark_inexact(array, "the record that holds it is copied or filled in one piece");
  if (evidence->process->segment->header.losses[LOSS_SUBALLOCATIONS] && is_suballocation(array))
    array_mark_inexact(array, "a pool has too many small pieces to tell apart");
  if (evidence->is_pool_swept && is_suballocation(array))
    array_mark_inexact(array, "some accesses to a pool may span several of its pieces");
  if (array->flags & ADDRESS_ESCAPES && evidence->links->far_reaching)
    mark(evidence, array, "it is within reach of %s, which is not instrumented",
         evidence->links->far_reaching);
  if (evidence->process->segment->header.flags & SEGMENT_ATTACHED ||
      (array->allocations && g_hash_table_contains(evidence->sampled_names, array->noun->name)))
    array_mark_estimated(array, false);
}

void exactness_decide(const struct process *process, const struct naming *naming,
                      GHashTable *arrays) {
  g_autoptr(GHashTable) types = string_set_new(), names = string_set_new(),
                        skipped = string_set_new();
  struct evidence evidence = {process, naming, links_resolve(process->model, process->modules),
                              types,   names,  skipped,
                              false};
  note_clean_sites(&evidence);
  links_widen_sampled(evidence.links, types);
  FOR_EACH(struct segment_context, context, process->segment->contexts) {
    judge_context(&evidence, context);
  }
  judge_counts(&evidence);
  FOR_EACH_ENTRY(array, arrays) { judge_array(&evidence, array.key); }
}

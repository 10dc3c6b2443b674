/* Multiplies the count of each slot by the sites and scopes that the static table gives it. */
#include "nvmodel/attribution/counts.h"

#include "nvmodel/exactness/links.h"
#include "nvmodel/model/count_scales.h"
#include "nvmodel/naming/sizes.h"
#include "nvmodel/process/checks.h"

#include <string.h>

struct counting {
  const struct attribution *attribution;
  const struct thread_work *thread;
  const struct links *links;
  const struct segment_record *record;
  uint64_t reports; /* only the first record of a request has them, and the rest follow it */
};

/* A count under a search stands for the whole run, and makes its cost an estimate. */
static uint64_t executions_for(const struct counting *counting, const struct unit *unit,
                               uint32_t scope, struct cost *cost) {
  GHashTable *scales = counting->attribution->process->model->count_scales;
  uint64_t executions = counting->record->count.executions;
  const struct process *process = counting->attribution->process;
  cost->is_estimated =
      scales || process_is_attached(process) || process_coverage(process, unit, scope);
  if (!scales) return executions;
  double scale = count_scales_find(scales, cost->sas, counting->reports);
  return (uint64_t)MIN((double)executions * scale + 0.5, 0x1p62);
}

/* The scope whose checks decide whether an entry or an iteration is counted. None do for a
 * construct other than `simd`, nor for the loop that is entered with it. */
static uint32_t chooser_of(const struct unit *unit, const struct table_scope *scope,
                           enum cost_verb verb) {
  if (verb == COST_ITERATES) return scope - unit->table.scopes;
  const struct table_scope *entered = scope;
  if (scope->parent != TABLE_NONE &&
      unit->table.scopes[scope->parent].entries_slot == scope->entries_slot)
    entered = &unit->table.scopes[scope->parent];
  bool is_always_counted = entered->kind == SCOPE_CONSTRUCT &&
                           strcmp(table_text(&unit->table, entered->name), "simd") != 0;
  return is_always_counted ? TABLE_NONE : scope->parent;
}

static void count_scopes(const struct counting *counting, const struct unit *unit,
                         const GSList *scopes, enum cost_verb verb) {
  for (; scopes; scopes = scopes->next) {
    const struct table_scope *scope = scopes->data;
    struct call_path path =
        call_path_in_unit(counting->attribution->process, counting->record->node, unit,
                          scope - unit->table.scopes, scope->file, scope->line);
    struct cost cost = cost_in(&path, verb);
    unit->scopes[scope - unit->table.scopes]->is_counted = true;
    cost.count = executions_for(counting, unit, chooser_of(unit, scope, verb), &cost);
    costs_add(counting->thread->costs, &cost);
  }
}

static void count_site(const struct counting *counting, const struct unit *unit,
                       const struct table_site *site) {
  const struct attribution *attribution = counting->attribution;
  const struct segment_record *record = counting->record;
  struct array *array = naming_site(attribution->naming, unit, site, record->context);
  if (!array || !record->count.executions) return;
  if (site->verbs & VERB_MODELS &&
      g_hash_table_contains(counting->links->probed_callees, table_text(&unit->table, site->field)))
    return;
  if (site->verbs & VERB_SHAPES) accesses_learn_bounds(attribution->accesses, record, site, array);
  uint32_t verbs = site->verbs & VERB_PASSES
                       ? links_verbs_of_passing(counting->links, &unit->table, site)
                       : site->verbs;
  if (!(verbs & (VERB_READS | VERB_WRITES | VERB_OPERATES))) return;
  struct call_path path = call_path_in_unit(attribution->process, record->node, unit, site->scope,
                                            site->file, site->line);
  struct cost cost = cost_in(&path, COST_READS);
  cost.array = array;
  if (site->verbs & VERB_OPERATES) {
    cost.verb = COST_OPERATES;
    cost.count = (double)executions_for(counting, unit, site->scope, &cost);
    cost.is_estimated = true;
    costs_add(counting->thread->costs, &cost);
    return;
  }
  cost.bytes = site->bytes * executions_for(counting, unit, site->scope, &cost);
  accesses_describe(attribution->accesses, record, site, &cost);
  sizes_add_use(attribution->sizes, array, path.sas, counting->thread->entry);
  if (cost.is_estimated) array_mark_estimated(array, true);
  for (; cost.verb <= COST_WRITES; cost.verb++) {
    if (!(verbs & (cost.verb == COST_READS ? VERB_READS : VERB_WRITES))) continue;
    costs_add(counting->thread->costs, &cost);
    touches_add(attribution->touches, &path, (struct share){array, cost.alias, cost_weight(&cost)});
  }
}

static void count_uninstrumented_construct(const struct counting *counting) {
  const struct node *node = process_node(counting->attribution->process, counting->record->node);
  if (!node || !node->construct) return;
  struct cost cost = cost_in(&(struct call_path){.sas = node->sas, .at = node->at}, COST_ENTERS);
  cost.count = counting->record->count.executions;
  costs_add(counting->thread->costs, &cost);
}

void counts_add(const struct attribution *attribution, const struct thread_work *thread) {
  struct counting counting = {
      attribution, thread,
      links_resolve(attribution->process->model, attribution->process->modules), NULL, 0};
  for (unsigned i = thread->first_record; i < thread->end_record; i++) {
    const struct segment_record *record = counting.record = record_at(attribution, i);
    if (record->kind != RECORD_COUNT) continue;
    if (record->count.requests) counting.reports = record->count.requests;
    if (!record->count.executions) continue;
    const struct slot *slot = process_slot(attribution->process, record->count.slot);
    if (!slot) {
      count_uninstrumented_construct(&counting);
      continue;
    }
    for (const GSList *site = slot->sites; site; site = site->next)
      count_site(&counting, slot->unit, site->data);
    count_scopes(&counting, slot->unit, slot->entered, COST_ENTERS);
    count_scopes(&counting, slot->unit, slot->iterated, COST_ITERATES);
  }
}

/* Multiplies the count of each slot by the sites and scopes that the static table gives it. */
#include "nvmodel/attribution/counts.h"

#include "nvmodel/model/count_scales.h"
#include "nvmodel/naming/sizes.h"

/* A count under a search stands for the whole run. Its `requests` must be the reports of its loop.
 */
static struct segment_record for_whole_run(const struct attribution *attribution,
                                           struct segment_record record, const struct sas *sas) {
  GHashTable *scales = attribution->process->model->count_scales;
  if (!scales) return record;
  double scale = count_scales_find(scales, sas, record.count.requests);
  record.count.executions = (uint64_t)MIN((double)record.count.executions * scale + 0.5, 0x1p62);
  record.flags |= RECORD_ESTIMATED;
  return record;
}

static void count_scopes(const struct attribution *attribution, const struct segment_record *record,
                         const struct unit *unit, const GSList *scopes, enum cost_verb verb,
                         struct costs *costs) {
  for (; scopes; scopes = scopes->next) {
    const struct table_scope *scope = scopes->data;
    struct situation situation =
        process_at_place(attribution->process, record->node, unit, scope - unit->table.scopes,
                         scope->file, scope->line);
    struct cost cost = cost_in(&situation, verb);
    struct segment_record whole = for_whole_run(attribution, *record, situation.sas);
    cost.count = whole.count.executions;
    cost.is_estimated = whole.flags & RECORD_ESTIMATED;
    costs_add(costs, &cost);
  }
}

static void count_bytes(const struct attribution *attribution, const struct situation *situation,
                        struct cost cost, uint32_t verbs, struct costs *costs) {
  for (cost.verb = COST_READS; cost.verb <= COST_WRITES; cost.verb++) {
    if (!(verbs & (cost.verb == COST_READS ? VERB_READS : VERB_WRITES))) continue;
    costs_add(costs, &cost);
    touches_add(attribution->touches, situation,
                (struct share){cost.array, cost.alias, cost_weight(&cost)});
  }
}

static void count_site(const struct attribution *attribution, const struct segment_record *record,
                       const struct unit *unit, const struct table_site *site,
                       const struct thread_work *thread) {
  struct array *array = naming_site(attribution->naming, unit, site, record->context);
  if (!array || !record->count.executions || !(site->verbs & (VERB_READS | VERB_WRITES))) return;
  struct situation situation = process_at_place(attribution->process, record->node, unit,
                                                site->scope, site->file, site->line);
  struct cost cost = cost_in(&situation, COST_READS);
  cost.array = array;
  struct segment_record whole = for_whole_run(attribution, *record, situation.sas);
  cost.bytes = site->bytes * whole.count.executions;
  cost.is_estimated = whole.flags & RECORD_ESTIMATED;
  accesses_describe(attribution->accesses, &whole, site, &cost);
  sizes_add_use(attribution->sizes, array, situation.sas, thread->entry);
  if (cost.is_estimated) array_mark_estimated(array, true);
  count_bytes(attribution, &situation, cost, site->verbs, thread->costs);
}

static void count_plain_construct(const struct attribution *attribution,
                                  const struct segment_record *record, struct costs *costs) {
  const struct node *node = process_node(attribution->process, record->node);
  if (!node || !node->construct) return;
  struct cost cost = cost_in(&(struct situation){.sas = node->sas, .at = node->at}, COST_ENTERS);
  cost.count = record->count.executions;
  costs_add(costs, &cost);
}

void counts_add(const struct attribution *attribution, const struct thread_work *thread) {
  uint64_t reports = 0; /* only the first record of a request has them, and the rest follow it */
  for (unsigned i = thread->first_record; i < thread->end_record; i++) {
    struct segment_record copy = *record_at(attribution, i);
    const struct segment_record *record = &copy;
    if (record->kind != RECORD_COUNT) continue;
    if (record->count.requests) reports = record->count.requests;
    copy.count.requests = reports;
    if (!record->count.executions && !(record->flags & RECORD_ESTIMATED)) continue;
    const struct slot *slot = process_slot(attribution->process, record->count.slot);
    if (!slot) {
      count_plain_construct(attribution, record, thread->costs);
      continue;
    }
    for (const GSList *site = slot->sites; site; site = site->next)
      count_site(attribution, record, slot->unit, site->data, thread);
    count_scopes(attribution, record, slot->unit, slot->entered, COST_ENTERS, thread->costs);
    count_scopes(attribution, record, slot->unit, slot->iterated, COST_ITERATES, thread->costs);
  }
}

/* Gathers heat samples and history over the contexts of each array, and brings history to one
 * scale.
 */
#include "nvmodel/attribution/activity.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

enum { MAX_SCALE = 32 };

static bool is_history(const struct segment_record *record) {
  return record->kind == RECORD_HISTORY && record->bin_scale <= MAX_SCALE &&
         record->history.bin < SEGMENT_TIME_BINS;
}

unsigned history_scale(const struct segment_file *segment) {
  unsigned scale = 0;
  FOR_EACH(const struct thread_record, entry, segment->records) {
    if (is_history(&entry->record)) scale = MAX(scale, entry->record.bin_scale);
  }
  return scale;
}

struct activity *activity_new(const struct segment_file *segment, unsigned scale) {
  struct activity *activity = g_new(struct activity, 1);
  *activity =
      (struct activity){.stall_addresses = g_array_new(FALSE, FALSE, sizeof(struct stall_address)),
                        .heat_samples = map_of_lists(),
                        .spans = map_of_structs(),
                        .histories = map_of_structs(),
                        .start = segment->header.start_time / 1e9,
                        .bin_seconds = ((uint64_t)SEGMENT_BIN_TIME << scale) / 1e9,
                        .scale = scale,
                        .splits = shares_table_new(),
                        .calls = call_costs_new(),
                        .kernel_costs = g_array_new(FALSE, FALSE, sizeof(struct kernel_cost))};
  return activity;
}

void activity_free(struct activity *activity) {
  g_array_unref(activity->stall_addresses);
  g_hash_table_unref(activity->heat_samples);
  g_hash_table_unref(activity->spans);
  g_hash_table_unref(activity->histories);
  g_hash_table_unref(activity->splits);
  call_costs_free(activity->calls);
  g_array_unref(activity->kernel_costs);
  g_free(activity);
}

static void note_share(struct activity *activity, uint32_t node, struct array *array,
                       double seconds) {
  if (seconds > 0)
    shares_add(activity->splits, GUINT_TO_POINTER(node), (struct share){array, NULL, seconds});
}

void activity_note_split(struct activity *activity, uint32_t node, struct split split,
                         double seconds) {
  note_share(activity, node, NULL, seconds * (1 - split.fraction));
  if (!split.shares) return;
  FOR_EACH_SHARE(share, split.shares) {
    note_share(activity, node, share->array,
               seconds * split.fraction * share->weight / split.shares->weight);
  }
}

void spans_extend(GHashTable *spans, const void *key, uint64_t moments) {
  struct span seen = {moments >> SPAN_BITS, (uint32_t)moments};
  struct span *span = g_hash_table_lookup(spans, key);
  if (span)
    *span = (struct span){MIN(span->first, seen.first), MAX(span->last, seen.last)};
  else
    g_hash_table_insert(spans, (void *)key, g_memdup2(&seen, sizeof seen));
}

void activity_add_span(struct activity *activity, const struct sas *sas, uint64_t moments) {
  uint32_t first = moments >> SPAN_BITS, last = moments;
  if (sas && first && first <= last) spans_extend(activity->spans, sas, moments);
}

/* A sweep leaves a run of heat samples in one context. */
void activity_add_heat_samples(struct activity *activity, const struct naming *naming,
                               const GArray *heat_samples, double time_scale) {
  const struct heat_sample *each = start_of_array(heat_samples);
  for (unsigned first = 0, end = 0; heat_samples && first < heat_samples->len; first = end) {
    while (end < heat_samples->len && each[end].context == each[first].context) end++;
    struct array *array = naming_context(naming, each[first].context);
    if (!array) continue;
    GArray *own = map_list(activity->heat_samples, array, sizeof *each);
    g_array_append_vals(own, each + first, end - first);
    for (unsigned i = own->len - (end - first); i < own->len; i++) {
      struct heat_sample *heat_sample = &g_array_index(own, struct heat_sample, i);
      if (heat_sample->use == HEAT_STALLED) heat_sample->amount *= time_scale;
    }
  }
}

static struct history *history_of(struct activity *activity, struct array *array) {
  return map_struct(activity->histories, array, sizeof(struct history));
}

void activity_add_history(struct activity *activity, const struct naming *naming,
                          const struct segment_record *record, double time_scale) {
  if (!is_history(record)) return;
  struct array *array = naming_context(naming, record->context);
  double seconds = record->history.time / 1e9 * time_scale;
  uint64_t bin = record->history.bin >> (activity->scale - record->bin_scale);
  const struct shares *shares =
      array ? NULL : g_hash_table_lookup(activity->splits, GUINT_TO_POINTER(record->node));
  if (array) history_of(activity, array)->stall_seconds[bin] += seconds;
  if (!shares) history_of(activity, array)->seconds[bin] += seconds;
  FOR_EACH_SHARE(share, shares) {
    history_of(activity, share->array)->seconds[bin] += seconds * share->weight / shares->weight;
  }
}

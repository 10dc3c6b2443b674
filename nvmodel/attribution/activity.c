/* Gathers sightings and history over the contexts of each array, and brings history to one scale.
 */
#include "nvmodel/attribution/activity.h"

#include "nvmodel/attribution/touches.h"

enum { MAX_SCALE = 32 };

static bool is_history(const struct segment_record *record) {
  return record->kind == RECORD_HISTORY && record->bin_scale <= MAX_SCALE &&
         record->history.bin < SEGMENT_TIME_BINS;
}

unsigned history_scale(const struct segment_file *segment) {
  unsigned scale = 0;
  for (unsigned i = 0; i < segment->records->len; i++) {
    const struct segment_record *record =
        &g_array_index(segment->records, struct thread_record, i).record;
    if (is_history(record)) scale = MAX(scale, record->bin_scale);
  }
  return scale;
}

struct activity *activity_new(const struct segment_file *segment, unsigned scale) {
  struct activity *activity = g_new(struct activity, 1);
  *activity = (struct activity){
      .spots = g_array_new(FALSE, FALSE, sizeof(struct spot)),
      .sightings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
      .spans = g_hash_table_new_full(NULL, NULL, NULL, g_free),
      .histories = g_hash_table_new_full(NULL, NULL, NULL, g_free),
      .start = segment->header.start_time / 1e9,
      .bin_seconds = ((uint64_t)SEGMENT_BIN_TIME << scale) / 1e9,
      .scale = scale,
      .splits = shares_table_new()};
  return activity;
}

void activity_free(struct activity *activity) {
  g_array_unref(activity->spots);
  g_hash_table_unref(activity->sightings);
  g_hash_table_unref(activity->spans);
  g_hash_table_unref(activity->histories);
  g_hash_table_unref(activity->splits);
  g_free(activity);
}

void activity_note_split(struct activity *activity, uint32_t node, struct array *array,
                         double seconds) {
  if (seconds > 0)
    shares_add(activity->splits, GUINT_TO_POINTER(node),
               (struct share){.array = array, .weight = seconds});
}

void activity_add_span(struct activity *activity, const struct sas *sas, uint64_t moments) {
  struct span seen = {moments >> SPAN_BITS, (uint32_t)moments};
  if (!sas || !seen.first || seen.last < seen.first) return;
  struct span *span = g_hash_table_lookup(activity->spans, sas);
  if (span)
    *span = (struct span){MIN(span->first, seen.first), MAX(span->last, seen.last)};
  else
    g_hash_table_insert(activity->spans, (void *)sas, g_memdup2(&seen, sizeof seen));
}

static GArray *sightings_in(struct activity *activity, struct array *array) {
  GArray *sightings = g_hash_table_lookup(activity->sightings, array);
  if (sightings) return sightings;
  sightings = g_array_new(FALSE, FALSE, sizeof(struct sighting));
  g_hash_table_insert(activity->sightings, array, sightings);
  return sightings;
}

/* A sweep leaves a run of sightings in one context. */
void activity_add_sightings(struct activity *activity, const struct naming *naming,
                            const GArray *sightings, double time_scale) {
  const struct sighting *each = sightings ? (const void *)sightings->data : NULL;
  for (unsigned first = 0, end = 0; sightings && first < sightings->len; first = end) {
    while (end < sightings->len && each[end].context == each[first].context) end++;
    struct array *array = naming_context(naming, each[first].context);
    if (!array) continue;
    GArray *own = g_array_append_vals(sightings_in(activity, array), each + first, end - first);
    for (unsigned i = own->len - (end - first); i < own->len; i++) {
      struct sighting *sighting = &g_array_index(own, struct sighting, i);
      if (sighting->use == HEAT_STALLED) sighting->amount *= time_scale;
    }
  }
}

static struct history *history_of(struct activity *activity, struct array *array) {
  struct history *history = g_hash_table_lookup(activity->histories, array);
  if (!history)
    g_hash_table_insert(activity->histories, array, history = g_new0(struct history, 1));
  return history;
}

static void add_history(struct activity *activity, struct array *array,
                        const struct segment_record *record, double seconds) {
  uint64_t bin = record->history.bin >> (activity->scale - record->bin_scale);
  const struct shares *shares =
      array ? NULL : g_hash_table_lookup(activity->splits, GUINT_TO_POINTER(record->node));
  if (array) history_of(activity, array)->stall_seconds[bin] += seconds;
  if (!shares) history_of(activity, array)->seconds[bin] += seconds;
  for (unsigned i = 0; shares && i < shares->each->len; i++) {
    const struct share *share = &g_array_index(shares->each, struct share, i);
    history_of(activity, share->array)->seconds[bin] += seconds * share->weight / shares->weight;
  }
}

void activity_add(struct activity *activity, const struct naming *naming,
                  const struct segment_record *record, double time_scale) {
  if (is_history(record))
    add_history(activity, naming_context(naming, record->context), record,
                record->history.time / 1e9 * time_scale);
}

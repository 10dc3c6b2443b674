/* A long wait comes with its cause. Short ones are summed by place, and each sum is divided among
 * the causes that were seen there. */
#include "nvmodel/attribution/causes.h"

#include "nvmodel/attribution/splits.h"
#include "nvmodel/containers/maps.h"

static const double nanosecond = 1e-9;

struct seen_causes {
  double seconds;
  struct costs *parts; /* by cause and array */
};

static void free_seen(void *value) {
  struct seen_causes *seen = value;
  costs_free(seen->parts);
  g_free(seen);
}

static void *key_of(const struct segment_record *record, uint32_t release_node) {
  return GSIZE_TO_POINTER((uint64_t)record->wait_kind << 56 ^ (uint64_t)record->node << 28 ^
                          release_node);
}

/* The loop around a sleep or a call is not to blame for it, any more than for the thread's own. */
static void add_caused(const struct attribution *attribution, const struct segment_record *record,
                       uint64_t instruction, struct cost cost, struct costs *costs) {
  bool is_running = instruction != CAUSE_NOT_RUNNING;
  struct call_path cause =
      call_path_at_address(attribution->process, record->cause_node, is_running ? instruction : 0);
  cost.cause = cause.sas;
  cost.array = naming_context(attribution->naming, record->context);
  if (is_running)
    splits_add(attribution->splits, &cause, &cost, costs);
  else
    costs_add(costs, &cost);
}

GHashTable *causes_of_short_waits(const struct attribution *attribution,
                                  const struct thread_work *thread) {
  GHashTable *by_place = g_hash_table_new_full(hash_pair, NULL, NULL, free_seen);
  for (unsigned i = thread->first_record; i < thread->end_record; i++) {
    const struct segment_record *record = record_at(attribution, i);
    if (record->kind != RECORD_CAUSE || !record->cause.time) continue;
    struct seen_causes *seen =
        map_struct(by_place, key_of(record, record->release_node), sizeof *seen);
    if (!seen->parts) seen->parts = costs_new();
    struct cost cost = {.seconds = record->cause.time * nanosecond};
    seen->seconds += cost.seconds;
    add_caused(attribution, record, record->cause.instruction, cost, seen->parts);
  }
  return by_place;
}

void causes_add_wait(const struct attribution *attribution, GHashTable *of_short_waits,
                     const struct segment_record *record, struct cost wait, struct costs *costs) {
  void *key = key_of(record, record->cause_node);
  uint64_t instruction = record->wait.instruction;
  const struct seen_causes *seen = instruction ? NULL : g_hash_table_lookup(of_short_waits, key);
  if (!seen) add_caused(attribution, record, instruction, wait, costs);
  for (unsigned i = 0; seen && i < seen->parts->rows->len; i++) {
    const struct cost *cause = seen->parts->rows->pdata[i];
    struct cost part = cost_share(&wait, cause->seconds / seen->seconds);
    part.cause = cause->cause;
    part.array = cause->array;
    part.alias = cause->alias;
    part.among = cause->among;
    costs_add(costs, &part);
  }
}

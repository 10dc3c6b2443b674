/* A long wait comes with its cause. Short ones are summed by place, and each sum is divided among
 * the causes that were seen there. */
#include "nvmodel/attribution/causes.h"

#include "nvmodel/attribution/splits.h"

static const double nanosecond = 1e-9;

struct seen_causes {
  uint64_t key;
  double seconds;
  struct costs *parts; /* by cause and array */
};

static void free_seen(void *value) {
  struct seen_causes *seen = value;
  costs_free(seen->parts);
  g_free(seen);
}

static uint64_t key_of(const struct segment_record *record, uint32_t release_node) {
  return (uint64_t)record->wait_kind << 56 ^ (uint64_t)record->node << 28 ^ release_node;
}

/* The loop around a sleep or a call is not to blame for it, any more than for the thread's own. */
static void add_caused(const struct attribution *attribution, const struct segment_record *record,
                       uint64_t instruction, struct cost cost, struct costs *costs) {
  bool is_running = instruction != CAUSE_NOT_RUNNING;
  struct situation cause =
      process_at_address(attribution->process, record->cause_node, is_running ? instruction : 0);
  cost.cause = cause.sas;
  cost.array = naming_context(attribution->naming, record->context);
  if (is_running)
    splits_add(attribution->splits, &cause, &cost, costs);
  else
    costs_add(costs, &cost);
}

GHashTable *causes_of_short_waits(const struct attribution *attribution,
                                  const struct thread_work *thread) {
  GHashTable *by_place = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_seen);
  for (unsigned i = thread->first_record; i < thread->end_record; i++) {
    const struct segment_record *record = record_at(attribution, i);
    if (record->kind != RECORD_CAUSE || !record->cause.time) continue;
    uint64_t key = key_of(record, record->release_node);
    struct seen_causes *seen = g_hash_table_lookup(by_place, &key);
    if (!seen) {
      seen = g_new(struct seen_causes, 1);
      *seen = (struct seen_causes){key, 0, costs_new()};
      g_hash_table_insert(by_place, &seen->key, seen);
    }
    struct cost cost = {.seconds = record->cause.time * nanosecond};
    seen->seconds += cost.seconds;
    add_caused(attribution, record, record->cause.instruction, cost, seen->parts);
  }
  return by_place;
}

void causes_add_wait(const struct attribution *attribution, GHashTable *of_short_waits,
                     const struct segment_record *record, struct cost wait, struct costs *costs) {
  uint64_t key = key_of(record, record->cause_node);
  uint64_t instruction = record->wait.instruction;
  const struct seen_causes *seen = instruction ? NULL : g_hash_table_lookup(of_short_waits, &key);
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

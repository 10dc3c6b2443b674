/* Replays the log for each array, as far as it is whole for all of the array's contexts. What a
 * context grew by after that is taken to have come on top of the peak. */
#include "nvmodel/naming/size_log.h"

#include "nvmodel/naming/sizes.h"

struct replay {
  uint64_t bytes, peak_bytes;
};

struct array_replay {
  struct replay sum;
  struct logged_peak peak;
  bool has_stopped;
};

struct context_replay {
  struct replay own;
  struct array_replay *array;
};

static void hold(struct replay *replay, uint64_t bytes) {
  replay->bytes = bytes;
  replay->peak_bytes = MAX(replay->peak_bytes, bytes);
}

static void replay_log(const GArray *log, GHashTable *contexts) {
  for (unsigned i = 0; i < log->len; i++) {
    const struct segment_holding *entry = &g_array_index(log, struct segment_holding, i);
    struct context_replay *context =
        g_hash_table_lookup(contexts, GUINT_TO_POINTER(entry->context));
    if (!context || context->array->has_stopped) continue;
    hold(&context->array->sum, context->array->sum.bytes - context->own.bytes + entry->bytes);
    hold(&context->own, entry->bytes);
    context->array->has_stopped = entry->is_last;
  }
}

/* How much the log may have missed. Past some thousands of blocks, threads report them in batches.
 */
static uint64_t error_of(const struct segment_context *entry) {
  enum { BATCHED_BLOCKS = 4096, BATCH_DIVISOR = 4 };
  uint64_t unlogged = entry->peak_bytes / HOLDING_DIVISOR;
  if (!entry->allocations || entry->allocated_bytes / entry->allocations > unlogged) return 0;
  return entry->allocations < BATCHED_BLOCKS ? unlogged : entry->peak_bytes / BATCH_DIVISOR;
}

void holdings_add_peaks(GHashTable *sizes, const struct segment_file *segment,
                        const GArray *named_contexts) {
  const struct named_context *named = (const void *)named_contexts->data;
  g_autofree struct context_replay *replays = g_new0(struct context_replay, named_contexts->len);
  g_autoptr(GHashTable) contexts = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) arrays = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (unsigned i = 0; i < named_contexts->len; i++) {
    if (!named[i].array) continue;
    if (!g_hash_table_contains(arrays, named[i].array))
      g_hash_table_insert(arrays, named[i].array, g_new0(struct array_replay, 1));
    replays[i].array = g_hash_table_lookup(arrays, named[i].array);
    g_hash_table_insert(contexts, GUINT_TO_POINTER(named[i].entry->id), &replays[i]);
  }
  replay_log(segment->holdings, contexts);
  for (unsigned i = 0; i < named_contexts->len; i++) {
    if (!replays[i].array) continue;
    uint64_t peak = MAX(named[i].entry->peak_bytes, named[i].entry->largest_block);
    struct logged_peak *logged = &replays[i].array->peak;
    if (!logged->sum) logged->seen = logged->most = replays[i].array->sum.peak_bytes;
    logged->most += peak - MIN(peak, replays[i].own.peak_bytes);
    logged->error += error_of(named[i].entry);
    logged->sum += peak;
    sizes_add_logged_peak(sizes, named[i].array, *logged);
  }
}

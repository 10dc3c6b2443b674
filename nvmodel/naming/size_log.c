/* Replays the log for each array, as far as it is whole for all of the array's contexts. What a
 * context grew by after that is taken to have come on top of the peak. */
#include "nvmodel/naming/size_log.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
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

static struct context_replay *replay_of(GHashTable *replays, const struct context *context) {
  return map_struct(replays, GUINT_TO_POINTER(context->entry->id), sizeof(struct context_replay));
}

static void hold(struct replay *replay, uint64_t bytes) {
  replay->bytes = bytes;
  replay->peak_bytes = MAX(replay->peak_bytes, bytes);
}

static void replay_log(const GArray *log, GHashTable *contexts) {
  FOR_EACH(const struct segment_holding, entry, log) {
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
                        const GArray *contexts) {
  g_autoptr(GHashTable) replays = map_of_structs(), arrays = map_of_structs();
  FOR_EACH(const struct context, context, contexts) {
    if (context->array)
      replay_of(replays, context)->array =
          map_struct(arrays, context->array, sizeof(struct array_replay));
  }
  replay_log(segment->holdings, replays);
  FOR_EACH(const struct context, context, contexts) {
    if (!context->array) continue;
    const struct context_replay *replay = replay_of(replays, context);
    uint64_t peak = MAX(context->entry->peak_bytes, context->entry->largest_block);
    struct logged_peak *logged = &replay->array->peak;
    if (!logged->sum) logged->seen = logged->most = replay->array->sum.peak_bytes;
    logged->most += peak - MIN(peak, replay->own.peak_bytes);
    logged->error += error_of(context->entry);
    logged->sum += peak;
    sizes_add_logged_peak(sizes, context->array, *logged);
  }
}

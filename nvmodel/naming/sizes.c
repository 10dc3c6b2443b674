/* Overlays the lives of an array's contexts, or of the threads that each have a copy of it. */
#include "nvmodel/naming/sizes.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/model/peaks.h"

#include <string.h>

struct level {
  uint64_t bytes, peak_bytes;
};

/* What the log says of an array's peak. */
struct logged_peak {
  struct level seen;
  bool has_stopped;
  uint64_t growth; /* after the log's end, which is taken to have come on top of the peak */
  uint64_t error;  /* of both */
  uint64_t sum;    /* of its contexts' peaks */
};

struct life {
  GArray *bytes, *copies; /* spans, which are taken to peak together where they overlap */
  struct logged_peak logged;
  uint64_t highest_turn;
  const struct segment_thread *latest_owner;
};

static void free_life(void *value) {
  struct life *life = value;
  g_array_unref(life->bytes);
  g_array_unref(life->copies);
  g_free(life);
}

GHashTable *sizes_new(void) { return g_hash_table_new_full(NULL, NULL, NULL, free_life); }

static struct life *life_of(GHashTable *sizes, struct array *array) {
  struct life *life = g_hash_table_lookup(sizes, array);
  if (life) return life;
  life = g_new0(struct life, 1);
  life->bytes = peaks_new();
  life->copies = peaks_new();
  array->block_bytes = MAX(array->block_bytes, array->declared_size);
  g_hash_table_insert(sizes, array, life);
  return life;
}

void sizes_add_array(GHashTable *sizes, struct array *array) { life_of(sizes, array); }

static void add_totals(struct array *array, const struct segment_context *entry) {
  array->allocations += entry->allocations;
  array->allocated_bytes += entry->allocated_bytes;
  array->block_bytes = MAX(array->block_bytes, entry->largest_block);
  array->lifetime += entry->lifetime;
  array->timed_lives += entry->timed_lives;
}

void sizes_add_context(GHashTable *sizes, struct array *array,
                       const struct segment_context *entry) {
  peaks_add(life_of(sizes, array)->bytes, entry->first_time,
            entry->live_bytes ? UINT64_MAX : entry->last_time,
            MAX(entry->peak_bytes, entry->largest_block));
  add_totals(array, entry);
}

void sizes_add_turn(GHashTable *sizes, struct array *array, const struct segment_context *entry) {
  struct life *life = life_of(sizes, array);
  life->highest_turn = MAX(life->highest_turn, MAX(entry->peak_bytes, entry->largest_block));
  add_totals(array, entry);
}

/* A team or a task shares the arrays that were declared outside it. */
static bool has_own_copy(const struct array *array, const struct sas *sas) {
  if (strcmp(array->storage, "thread") == 0) return true;
  if (strcmp(array->storage, "stack") != 0) return false;
  for (; sas && sas->scope != array->noun->parent; sas = sas->parent)
    if (sas->scope->kind == NOUN_CONSTRUCT &&
        (strstr(sas->scope->name, "parallel") || strstr(sas->scope->name, "task")))
      return false;
  return sas;
}

void sizes_add_use(GHashTable *sizes, struct array *array, const struct sas *sas,
                   const struct segment_thread *thread) {
  struct life *life = life_of(sizes, array);
  if (!thread || life->latest_owner == thread || !has_own_copy(array, sas)) return;
  life->latest_owner = thread;
  peaks_add(life->copies, thread->start_time, thread->end_time ? thread->end_time : UINT64_MAX, 1);
}

struct logged_context {
  struct level own;
  struct logged_peak *array;
};

static void hold(struct level *level, uint64_t bytes) {
  *level = (struct level){bytes, MAX(level->peak_bytes, bytes)};
}

/* How much the log may have missed. */
static uint64_t error_of(const struct segment_context *entry) {
  enum { BATCH_DIVISOR = 4 };
  uint64_t unlogged = entry->peak_bytes / SIZE_LOG_DIVISOR;
  if (!entry->allocations || entry->allocated_bytes / entry->allocations > unlogged) return 0;
  return entry->is_batched ? entry->peak_bytes / BATCH_DIVISOR : unlogged;
}

/* Replays it for each array, as far as it is whole for all of the array's contexts. */
void sizes_add_log(GHashTable *sizes, const GArray *log, const GArray *contexts) {
  g_autoptr(GHashTable) by_id = map_of_structs();
  FOR_EACH(const struct context, context, contexts) {
    struct logged_context *logged =
        map_struct(by_id, GUINT_TO_POINTER(context->entry->id), sizeof *logged);
    if (context->array && !context->takes_turns)
      logged->array = &life_of(sizes, context->array)->logged;
  }
  FOR_EACH(const struct segment_size, entry, log) {
    struct logged_context *logged = g_hash_table_lookup(by_id, GUINT_TO_POINTER(entry->context));
    if (!logged || !logged->array || logged->array->has_stopped) continue;
    hold(&logged->array->seen, logged->array->seen.bytes - logged->own.bytes + entry->bytes);
    hold(&logged->own, entry->bytes);
    logged->array->has_stopped = entry->is_last;
  }
  FOR_EACH(const struct context, context, contexts) {
    const struct logged_context *logged =
        g_hash_table_lookup(by_id, GUINT_TO_POINTER(context->entry->id));
    if (!logged->array) continue;
    uint64_t peak = MAX(context->entry->peak_bytes, context->entry->largest_block);
    logged->array->growth += peak - MIN(peak, logged->own.peak_bytes);
    logged->array->error += error_of(context->entry);
    logged->array->sum += peak;
  }
}

/* The spans know each context's peak exactly, and its times roughly; the log is the other way
 * round.
 */
static uint64_t corrected(uint64_t bytes, struct logged_peak logged) {
  uint64_t seen = logged.seen.peak_bytes, most = seen + logged.growth;
  if (most && most + logged.error < bytes) return most;
  if (bytes + logged.error >= seen) return bytes;
  return seen + logged.error >= logged.sum ? logged.sum : seen;
}

static uint64_t peak_of(const struct array *array, const struct life *life) {
  uint64_t copies = peaks_highest(life->copies), bytes = peaks_highest(life->bytes);
  if (array->declared_size) return array->declared_size * MAX(copies, 1);
  bytes = MAX(corrected(bytes, life->logged), life->highest_turn);
  return MAX(bytes, array->block_bytes * copies);
}

void sizes_finish(GHashTable *sizes, uint64_t start_time, uint64_t end_time) {
  FOR_EACH_ENTRY(life, sizes) {
    struct array *array = life.key;
    if (!array->sizes) array->sizes = peaks_new();
    peaks_add(array->sizes, start_time, end_time, peak_of(array, life.value));
  }
}

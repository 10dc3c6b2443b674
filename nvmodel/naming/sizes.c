/* Overlays the lives of an array's contexts, or of the threads that each have a copy of it. */
#include "nvmodel/naming/sizes.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/model/peaks.h"

#include <string.h>

struct life {
  GArray *bytes, *copies; /* spans, which are taken to peak together where they overlap */
  struct logged_peak logged;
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

void sizes_add_context(GHashTable *sizes, struct array *array,
                       const struct segment_context *entry) {
  peaks_add(life_of(sizes, array)->bytes, entry->first_time,
            entry->live_bytes ? UINT64_MAX : entry->last_time,
            MAX(entry->peak_bytes, entry->largest_block));
  array->allocations += entry->allocations;
  array->allocated_bytes += entry->allocated_bytes;
  array->block_bytes = MAX(array->block_bytes, entry->largest_block);
  array->lifetime += entry->lifetime;
  array->timed_lives += entry->timed_lives;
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

void sizes_add_logged_peak(GHashTable *sizes, struct array *array, struct logged_peak peak) {
  life_of(sizes, array)->logged = peak;
}

/* The spans know each context's peak exactly, and its times roughly; the log is the other way
 * round.
 */
static uint64_t corrected(uint64_t bytes, struct logged_peak logged) {
  if (logged.most && logged.most + logged.error < bytes) return logged.most;
  if (bytes + logged.error >= logged.seen) return bytes;
  return logged.seen + logged.error >= logged.sum ? logged.sum : logged.seen;
}

static uint64_t peak_of(const struct array *array, const struct life *life) {
  uint64_t copies = peaks_highest(life->copies), bytes = peaks_highest(life->bytes);
  if (array->declared_size) return array->declared_size * MAX(copies, 1);
  return MAX(corrected(bytes, life->logged), array->block_bytes * copies);
}

void sizes_finish(GHashTable *sizes, uint64_t start_time, uint64_t end_time) {
  FOR_EACH_ENTRY(life, sizes) {
    struct array *array = life.key;
    if (!array->sizes) array->sizes = peaks_new();
    peaks_add(array->sizes, start_time, end_time, peak_of(array, life.value));
  }
}

/* Overlays the lives of an array's contexts, or of the threads that each have a copy of it. */
#include "nvmodel/attribution/sizes.h"

#include "nvmodel/binary/by_address.h"

#include <string.h>

struct change {
  uint64_t time;
  int64_t amount;
};

struct life {
  GArray *bytes, *copies; /* struct change */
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
  life->bytes = g_array_new(FALSE, FALSE, sizeof(struct change));
  life->copies = g_array_new(FALSE, FALSE, sizeof(struct change));
  array->block_bytes = MAX(array->block_bytes, array->declared_size);
  g_hash_table_insert(sizes, array, life);
  return life;
}

void sizes_add_array(GHashTable *sizes, struct array *array) { life_of(sizes, array); }

static void add_span(GArray *changes, uint64_t start, uint64_t end, uint64_t amount) {
  int64_t bounded = MIN(amount, (uint64_t)INT64_MAX);
  struct change span[] = {{start, bounded}, {MAX(end, start + 1), -bounded}};
  g_array_append_vals(changes, span, G_N_ELEMENTS(span));
}

void sizes_add_context(GHashTable *sizes, struct array *array,
                       const struct segment_context *entry) {
  add_span(life_of(sizes, array)->bytes, entry->first_time,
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
  add_span(life->copies, thread->start_time, thread->end_time ? thread->end_time : UINT64_MAX, 1);
}

static int compare_changes(const void *left, const void *right) {
  const struct change *a = left, *b = right;
  return a->time != b->time ? compare_addresses(a, b) : (a->amount > 0) - (b->amount > 0);
}

/* Spans that overlap are taken to peak together. */
static uint64_t peak_of(GArray *changes) {
  uint64_t live = 0, peak = 0;
  g_array_sort(changes, compare_changes);
  for (unsigned i = 0; i < changes->len; i++) {
    live += g_array_index(changes, struct change, i).amount;
    peak = MAX(peak, live);
  }
  return peak;
}

static void add_peak(void *key, void *value, void *unused G_GNUC_UNUSED) {
  struct array *array = key;
  struct life *life = value;
  uint64_t copies = peak_of(life->copies), bytes = peak_of(life->bytes);
  if (array->declared_size)
    array->size += array->declared_size * MAX(copies, 1);
  else
    array->size += MAX(bytes, array->block_bytes * MAX(copies, !bytes));
}

void sizes_finish(GHashTable *sizes) { g_hash_table_foreach(sizes, add_peak, NULL); }

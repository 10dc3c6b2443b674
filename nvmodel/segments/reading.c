/* Records only grow, so the difference between two readings is a segment like any other. */
#include "nvmodel/segments/reading.h"

#include "nvmodel/containers/for_each.h"

struct reading *reading_take(const char *segment_folder) {
  struct reading *reading = g_new(struct reading, 1);
  reading->time = (uint64_t)g_get_monotonic_time() * 1000;
  reading->segments =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)segment_file_free);
  g_auto(GStrv) paths = segment_paths(segment_folder);
  for (char **path = paths; *path; path++) {
    const char *fault;
    struct segment_file *segment = segment_file_read(*path, DEPTH_ALL, &fault);
    if (segment) g_hash_table_insert(reading->segments, g_strdup(*path), segment);
  }
  return reading;
}

void reading_free(struct reading *reading) {
  g_hash_table_unref(reading->segments);
  g_free(reading);
}

static unsigned hash_key(const void *entry) {
  const struct thread_record *own = entry;
  const struct segment_record *key = &own->record;
  const uint64_t parts[] = {own->thread,  key->kind,   key->variant,    key->node,
                            key->context, key->object, key->cause_node, key->any.key};
  uint64_t hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) hash = (hash + parts[i]) * 0x9e3779b97f4a7c15U;
  return hash >> 32;
}

static gboolean has_same_key(const void *left, const void *right) {
  const struct thread_record *first = left, *second = right;
  const struct segment_record *a = &first->record, *b = &second->record;
  return first->thread == second->thread && a->kind == b->kind && a->variant == b->variant &&
         a->node == b->node && a->context == b->context && a->cause_node == b->cause_node &&
         a->object == b->object && a->any.key == b->any.key;
}

/* One record for each key, holding the sums. */
static GHashTable *sum_records(const GArray *records) {
  GHashTable *sums = g_hash_table_new_full(hash_key, has_same_key, g_free, NULL);
  FOR_EACH(const struct thread_record, entry, records) {
    struct thread_record *sum = g_hash_table_lookup(sums, entry);
    if (!sum) {
      g_hash_table_add(sums, g_memdup2(entry, sizeof *entry));
      continue;
    }
    sum->record.any.events += entry->record.any.events;
    sum->record.any.amount += entry->record.any.amount;
    if (sum->record.kind == RECORD_TRANSFER)
      sum->record.transfer.time += entry->record.transfer.time;
  }
  return sums;
}

static void pay_off(uint64_t *value, uint64_t *debt) {
  uint64_t paid = MIN(*value, *debt);
  *value -= paid;
  *debt -= paid;
}

/* Returns whether some of the span is left. */
static bool trim_span(uint64_t *span, uint64_t start) {
  uint64_t first = *span >> SPAN_BITS, last = (uint32_t)*span;
  *span = MIN(MAX(first, start), last) << SPAN_BITS | last;
  return last >= start;
}

/* Returns whether anything is left of the record. */
static bool subtract_record(struct segment_record *record, struct thread_record *sum,
                            uint64_t span_start) {
  if (record->kind == RECORD_SPAN) return trim_span(&record->span.span, span_start);
  if (record->kind == RECORD_SAMPLE) trim_span(&record->sample.span, span_start);
  if (!sum) return true;
  pay_off(&record->any.events, &sum->record.any.events);
  pay_off(&record->any.amount, &sum->record.any.amount);
  if (record->kind == RECORD_TRANSFER) pay_off(&record->transfer.time, &sum->record.transfer.time);
  return record->any.events || record->any.amount;
}

static void subtract_records(struct segment_file *segment, const struct segment_file *before,
                             uint64_t time) {
  g_autoptr(GHashTable) sums = sum_records(before->records);
  uint64_t span_start = 1 + (time - MIN(time, segment->header.start_time)) / SPAN_UNIT;
  struct thread_record *records = (void *)segment->records->data;
  unsigned kept = 0;
  for (unsigned i = 0; i < segment->records->len; i++)
    if (subtract_record(&records[i].record, g_hash_table_lookup(sums, &records[i]), span_start))
      records[kept++] = records[i];
  g_array_set_size(segment->records, kept);
}

/* A thread's heat samples stay in their order. */
static void subtract_heat_samples(GArray *now, const GArray *before) {
  unsigned kept = 0;
  for (unsigned i = 0; i < now->len; i++) {
    struct heat_sample heat_sample = g_array_index(now, struct heat_sample, i);
    if (before && i < before->len)
      heat_sample.amount -= g_array_index(before, struct heat_sample, i).amount;
    if (heat_sample.amount > 0) g_array_index(now, struct heat_sample, kept++) = heat_sample;
  }
  g_array_set_size(now, kept);
}

/* A wait is recorded whole when it ends, with its part before the window. Which record got it is
 * unknown, and the longest is the likeliest. */
static void shorten_waits(struct segment_file *segment, uint32_t thread, uint64_t excess) {
  while (excess) {
    struct segment_record *longest = NULL;
    FOR_EACH(struct thread_record, entry, segment->records) {
      if (entry->thread == thread && entry->record.kind == RECORD_WAIT &&
          entry->record.wait.time > (longest ? longest->wait.time : 0))
        longest = &entry->record;
    }
    if (!longest) return;
    pay_off(&longest->wait.time, &excess);
  }
}

static void subtract_thread(struct segment_file *segment, struct segment_thread *thread,
                            struct segment_thread before, uint64_t time) {
  if (before.wait_start && before.wait_start < time && before.wait_start != thread->wait_start)
    shorten_waits(segment, thread->id, time - before.wait_start);
  pay_off(&thread->preempted_time, &before.preempted_time);
  thread->start_time = MAX(thread->start_time, time);
  if (thread->wait_start) thread->wait_start = MAX(thread->wait_start, time);
}

static void subtract_threads(struct segment_file *segment, const GArray *before, uint64_t time) {
  struct segment_thread *threads = (void *)segment->threads->data;
  unsigned kept = 0;
  for (unsigned i = 0; i < segment->threads->len; i++) {
    if (threads[i].end_time && threads[i].end_time <= time) continue;
    if (i < before->len)
      subtract_thread(segment, &threads[i], g_array_index(before, struct segment_thread, i), time);
    threads[kept++] = threads[i];
  }
  g_array_set_size(segment->threads, kept);
}

/* An array is named with the help of its allocations, so one with no new ones keeps the old. */
static void subtract_contexts(GArray *contexts, const GArray *earlier) {
  for (unsigned i = 0; i < MIN(contexts->len, earlier->len); i++) {
    struct segment_context *context = &g_array_index(contexts, struct segment_context, i);
    struct segment_context before = g_array_index(earlier, struct segment_context, i);
    if (context->id != before.id || context->allocations <= before.allocations) continue;
    pay_off(&context->allocations, &before.allocations);
    pay_off(&context->allocated_bytes, &before.allocated_bytes);
    pay_off(&context->lifetime, &before.lifetime);
    pay_off(&context->timed_lives, &before.timed_lives);
  }
}

bool reading_subtract(const struct reading *earlier, const char *path,
                      struct segment_file *segment) {
  const struct segment_file *before = g_hash_table_lookup(earlier->segments, path);
  if (!before) return true;
  if (before->header.flags & segment->header.flags & SEGMENT_ENDED) return false;
  subtract_records(segment, before, earlier->time);
  subtract_threads(segment, before->threads, earlier->time);
  subtract_contexts(segment->contexts, before->contexts);
  FOR_EACH_ENTRY(thread, segment->heat_samples) {
    subtract_heat_samples(thread.value, g_hash_table_lookup(before->heat_samples, thread.key));
  }
  return true;
}

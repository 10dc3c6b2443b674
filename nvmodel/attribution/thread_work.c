/* Finds each thread's records in a segment. */
#include "nvmodel/attribution/thread_work.h"

#include "nvmodel/containers/for_each.h"

static int compare_ids(const void *left, const void *right) {
  const struct thread_work *a = left, *b = right;
  return (a->id > b->id) - (a->id < b->id);
}

/* Records may name a thread that has no entry. */
GArray *list_threads(const struct segment_file *segment) {
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(struct thread_work));
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  FOR_EACH(const struct segment_thread, entry, segment->threads) {
    g_array_append_val(threads, ((struct thread_work){.entry = entry, .id = entry->id}));
    g_hash_table_insert(numbers, GUINT_TO_POINTER(entry->id), GUINT_TO_POINTER(threads->len));
  }
  const struct thread_record *records = (const void *)segment->records->data;
  for (unsigned first = 0, end = 0; first < segment->records->len; first = end) {
    uint32_t id = records[first].thread;
    while (end < segment->records->len && records[end].thread == id) end++;
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GUINT_TO_POINTER(id)));
    if (!number) number = g_array_append_val(threads, (struct thread_work){.id = id})->len;
    g_array_index(threads, struct thread_work, number - 1).first_record = first;
    g_array_index(threads, struct thread_work, number - 1).end_record = end;
  }
  g_array_sort(threads, compare_ids);
  return threads;
}

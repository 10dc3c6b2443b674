/* Loops over the elements of a GArray, and over the entries of a GHashTable. NULL has none. */
#ifndef PARLANCE_NVMODEL_CONTAINERS_FOR_EACH_H
#define PARLANCE_NVMODEL_CONTAINERS_FOR_EACH_H

#include <glib.h>

static inline void *start_of_array(const GArray *array) { return array ? array->data : NULL; }

static inline void *end_of_array(const GArray *array, size_t element_size) {
  return array && array->data ? array->data + array->len * element_size : NULL;
}

/* The array must not grow meanwhile. */
#define FOR_EACH(type, item, array)                                                                \
  for (type *item = start_of_array(array); item && item != end_of_array(array, sizeof *item);      \
       item++)

struct map_entry {
  GHashTable *map;
  GHashTableIter iterator;
  void *key, *value;
};

static inline struct map_entry before_first_entry(GHashTable *map) {
  struct map_entry entry = {.map = map};
  if (map) g_hash_table_iter_init(&entry.iterator, map);
  return entry;
}

#define FOR_EACH_ENTRY(entry, table)                                                               \
  for (struct map_entry entry = before_first_entry(table);                                         \
       entry.map && g_hash_table_iter_next(&entry.iterator, &entry.key, &entry.value);)

#endif

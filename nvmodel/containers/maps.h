/* Hash tables that make a key's value when it is first asked for. */
#ifndef PARLANCE_NVMODEL_CONTAINERS_MAPS_H
#define PARLANCE_NVMODEL_CONTAINERS_MAPS_H

#include <glib.h>
#include <stdint.h>

static inline GHashTable *string_set_new(void) { return g_hash_table_new(g_str_hash, g_str_equal); }

/* Two numbers as a key. GLib's own hash of pointers would see only the second. */
static inline void *pair_key(uint32_t high, uint32_t low) {
  return GSIZE_TO_POINTER((uint64_t)high << 32 | low);
}

static inline guint hash_pair(const void *key) {
  return (GPOINTER_TO_SIZE(key) * 0x9E3779B97F4A7C15U) >> 32;
}

/* From pointers to structs of one size, which start as zeros. */
static inline GHashTable *map_of_structs(void) {
  return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static inline void *map_struct(GHashTable *map, const void *key, size_t size) {
  void *value = g_hash_table_lookup(map, key);
  if (!value) g_hash_table_insert(map, (void *)key, value = g_malloc0(size));
  return value;
}

/* From pointers to GArrays. */
static inline GHashTable *map_of_lists(void) {
  return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

static inline GArray *map_list(GHashTable *map, const void *key, unsigned element_size) {
  GArray *list = g_hash_table_lookup(map, key);
  if (!list) g_hash_table_insert(map, (void *)key, list = g_array_new(FALSE, FALSE, element_size));
  return list;
}

/* For any table whose values are sums in place of pointers. */
static inline size_t map_sum(GHashTable *map, const void *key) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(map, key));
}

static inline void map_add(GHashTable *map, const void *key, size_t amount) {
  g_hash_table_insert(map, (void *)key, GSIZE_TO_POINTER(map_sum(map, key) + amount));
}

#endif

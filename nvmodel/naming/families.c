/* Finds the widest families that are all one array, and sums their contexts. */
#include "nvmodel/naming/families.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/naming/sizes.h"

struct family {
  struct family *wider;
  uint64_t peak_bytes;
  struct array *array;
  bool is_mixed, takes_turns;
  struct segment_context sum;
  uint64_t largest_peak; /* of one member */
};

static struct family *find(GHashTable *families, uint32_t id) {
  return id ? g_hash_table_lookup(families, GUINT_TO_POINTER(id)) : NULL;
}

/* A family comes after its wider one, so that even a damaged segment gives no cycle. */
static GHashTable *index_families(const GArray *entries) {
  GHashTable *families = map_of_structs();
  FOR_EACH(const struct segment_family, entry, entries) {
    struct family family = {.wider = find(families, entry->wider), .peak_bytes = entry->peak_bytes};
    if (entry->id && !find(families, entry->id))
      g_hash_table_insert(families, GUINT_TO_POINTER(entry->id), g_memdup2(&family, sizeof family));
  }
  return families;
}

static void claim(struct family *family, struct array *array) {
  for (; family; family = family->wider) {
    family->is_mixed |= !array || (family->array && family->array != array);
    family->array = array;
  }
}

static void add_member(struct family *family, const struct context *context) {
  const struct segment_context *entry = context->entry;
  family->takes_turns |= context->takes_turns;
  struct segment_context *sum = &family->sum;
  sum->first_time = sum->id ? MIN(sum->first_time, entry->first_time) : entry->first_time;
  sum->id = entry->id;
  sum->last_time = MAX(sum->last_time, entry->last_time);
  sum->allocations += entry->allocations;
  sum->allocated_bytes += entry->allocated_bytes;
  sum->live_bytes += entry->live_bytes;
  sum->peak_bytes += entry->peak_bytes;
  sum->largest_block = MAX(sum->largest_block, entry->largest_block);
  sum->lifetime += entry->lifetime;
  sum->timed_lives += entry->timed_lives;
  family->largest_peak = MAX(family->largest_peak, entry->peak_bytes);
}

static void add_size(GHashTable *sizes, struct array *array, const struct segment_context *entry,
                     bool takes_turns) {
  (takes_turns ? sizes_add_turn : sizes_add_context)(sizes, array, entry);
}

void families_add_sizes(GHashTable *sizes, const struct segment_file *segment,
                        const GArray *contexts) {
  g_autoptr(GHashTable) families = index_families(segment->families);
  FOR_EACH(const struct context, context, contexts) {
    claim(find(families, context->entry->family), context->array);
  }
  FOR_EACH(const struct context, context, contexts) {
    struct family *family = find(families, context->entry->family);
    while (family && family->wider && !family->wider->is_mixed) family = family->wider;
    if (family && !family->is_mixed)
      add_member(family, context);
    else if (context->array)
      add_size(sizes, context->array, context->entry, context->takes_turns);
  }
  FOR_EACH_ENTRY(entry, families) {
    struct family *family = entry.value;
    family->sum.peak_bytes =
        CLAMP(family->peak_bytes, family->largest_peak, family->sum.peak_bytes);
    if (family->sum.id) add_size(sizes, family->array, &family->sum, family->takes_turns);
  }
}

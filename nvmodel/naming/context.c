/* Sums a context's bytes by site, and tells small records from arrays. */
#include "nvmodel/naming/context.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

#include <string.h>

enum { LARGEST_SMALL_RECORD = 1024 };

void context_add_use(struct context *context, struct site_use seen) {
  if (!context->bytes_by_site) context->bytes_by_site = map_of_structs();
  struct site_use *use = map_struct(context->bytes_by_site, seen.site, sizeof *use);
  *use = (struct site_use){seen.unit, seen.site, use->bytes + seen.bytes};
  context->has_costs = true;
}

const struct site_use *context_busiest_site(const struct context *context) {
  const struct site_use *best = NULL;
  FOR_EACH_ENTRY(entry, context->bytes_by_site) {
    const struct site_use *use = entry.value;
    if (!*table_text(&use->unit->table, use->site->name)) continue;
    /* A handle that is only passed on, such as an MPI_File, does not name all of the libraries'
     * own. */
    if (!context->entry->origin && use->site->verbs == VERB_HANDS_OVER) continue;
    if (!best || use->bytes > best->bytes || (use->bytes == best->bytes && use->site < best->site))
      best = use;
  }
  return best;
}

static uint64_t mean_block(const struct segment_context *entry) {
  return entry->allocations ? entry->allocated_bytes / entry->allocations : 0;
}

/* Of the types through which a block is used, the largest that fits is its own: the others are
 * common headers. */
static void consider_type(struct nouns *nouns, struct context *context, const char *type,
                          uint32_t size) {
  uint64_t block = mean_block(context->entry);
  if (!*type || size > LARGEST_SMALL_RECORD || size > block || block >= 2 * (uint64_t)size) return;
  if (size < context->record_size) return;
  if (size == context->record_size && strcmp(type, context->record_type) >= 0) return;
  context->record_type = nouns_intern(nouns, type);
  context->record_size = size;
}

static bool is_record_type(const char *type, uint32_t size) {
  return !strpbrk(type, "*[") &&
         (g_str_has_prefix(type, "struct ") || (size > sizeof(double) && !strstr(type, "double")));
}

void context_find_record_type(struct context *context, struct nouns *nouns) {
  const struct heap_name *found = &context->found;
  if (is_record_type(found->element_type, found->element_size))
    consider_type(nouns, context, found->element_type, found->element_size);
  FOR_EACH_ENTRY(entry, context->bytes_by_site) {
    const struct site_use *use = entry.value;
    if (use->site->field && !(use->site->verbs & VERB_HANDS_OVER))
      consider_type(nouns, context, table_text(&use->unit->table, use->site->element_type),
                    use->site->element_size);
  }
}

/* Such as the struct that holds a matrix's size and data: it is never indexed, nor is a member. */
bool context_is_lone_record(const struct context *context) {
  FOR_EACH_ENTRY(entry, context->bytes_by_site) {
    const struct table_site *site = entry.key;
    if (site->field_size > site->bytes || site->stride || site->stride_slot != TABLE_NONE)
      return false;
  }
  return context->record_type && context->entry->peak_bytes == context->record_size &&
         !context->has_stalls;
}

/* Gives allocation contexts the names under which the program keeps their memory. */
#include "nvmodel/attribution/naming.h"

#include "nvmodel/attribution/families.h"
#include "nvmodel/attribution/flows.h"
#include "nvmodel/attribution/sizes.h"
#include "nvmodel/plain/plain_arrays.h"

#include <string.h>

enum { MASS_OF_RECORDS = 1000, LARGEST_SMALL_RECORD = 1024, SMALLEST_IDLE_SYMBOL = 1 << 16 };

struct context {
  const struct segment_context *entry;
  bool has_costs, has_stalls;
  bool is_plain;             /* code without probes allocates it, and keeps it too */
  GHashTable *bytes_by_site; /* struct site_use, by its site */
  struct heap_name found;
  const char *record_type; /* interned; set if each block is about one small record */
  uint32_t record_size;
  struct array *array;
  GArray *parts; /* struct static_part, for a symbol of plain code */
};

struct site_use {
  const struct unit *unit;
  const struct table_site *site;
  double bytes;
};

struct naming {
  const struct process *process;
  struct context *all; /* in the segment's order */
  GHashTable *by_id;
  GHashTable *sizes;
  GHashTable *records_of_type; /* how many were allocated */
  unsigned count;
};

static struct context *find_context(const struct naming *naming, uint32_t id) {
  return id ? g_hash_table_lookup(naming->by_id, GUINT_TO_POINTER(id)) : NULL;
}

static void observe_site(struct context *context, struct site_use seen) {
  if (!context->bytes_by_site)
    context->bytes_by_site = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  struct site_use *use = g_hash_table_lookup(context->bytes_by_site, seen.site);
  if (use)
    use->bytes += seen.bytes;
  else
    g_hash_table_insert(context->bytes_by_site, (void *)seen.site, g_memdup2(&seen, sizeof seen));
  context->has_costs = true;
}

static void observe(const struct naming *naming, const struct segment_record *record) {
  struct context *context = find_context(naming, record->context);
  if (record->kind != RECORD_COUNT) {
    if (!context || record->kind == RECORD_HISTORY || record->kind == RECORD_SPOT) return;
    context->has_costs = true;
    context->has_stalls |= record->kind == RECORD_SAMPLE && record->detail != SAMPLE_IN_FAULT &&
                           record->detail != SAMPLE_IN_ALLOCATOR;
    return;
  }
  const struct gate *gate = process_gate(naming->process, record->where);
  for (const GSList *link = gate ? gate->sites : NULL; link && record->amount; link = link->next) {
    const struct table_site *site = link->data;
    if (site->array != TABLE_NONE)
      sizes_add_array(naming->sizes, gate->unit->arrays[site->array]);
    else if (context)
      observe_site(context,
                   (struct site_use){gate->unit, site, (double)site->bytes * record->amount});
  }
}

static const struct site_use *busiest_site(const struct context *context) {
  const struct site_use *best = NULL;
  GHashTableIter uses;
  if (!context->bytes_by_site) return NULL;
  g_hash_table_iter_init(&uses, context->bytes_by_site);
  for (void *value; g_hash_table_iter_next(&uses, NULL, &value);) {
    const struct site_use *use = value;
    if (!*table_text(&use->unit->table, use->site->name)) continue;
    if (!best || use->bytes > best->bytes || (use->bytes == best->bytes && use->site < best->site))
      best = use;
  }
  return best;
}

static void name_by_use(struct heap_name *found, const struct site_use *use,
                        const struct node *origin, const char *allocator) {
  if (use) {
    found->name = g_strdup(table_text(&use->unit->table, use->site->name));
    found->at = unit_position(use->unit, use->site->scope, use->site->file, use->site->line);
  } else {
    found->name = g_strdup_printf("(allocated in %s)", *allocator ? allocator : "other code");
  }
  if (origin && origin->gate) found->at = origin->at;
}

static uint64_t mean_block(const struct segment_context *entry) {
  return entry->allocations ? entry->allocated_bytes / entry->allocations : 0;
}

/* Of the types through which a block is used, the largest that fits is its own: the others are
 * common headers. */
static void consider_type(const struct naming *naming, struct context *context, const char *type,
                          uint32_t size) {
  uint64_t block = mean_block(context->entry);
  if (!*type || size > LARGEST_SMALL_RECORD || size > block || block >= 2 * (uint64_t)size) return;
  if (size < context->record_size) return;
  if (size == context->record_size && strcmp(type, context->record_type) >= 0) return;
  context->record_type = nouns_intern(naming->process->model->nouns, type);
  context->record_size = size;
}

static bool is_record_type(const char *type, uint32_t size) {
  return !strpbrk(type, "*[") &&
         (g_str_has_prefix(type, "struct ") || (size > sizeof(double) && !strstr(type, "double")));
}

static void find_record_type(const struct naming *naming, struct context *context) {
  const struct heap_name *found = &context->found;
  GHashTableIter uses;
  if (is_record_type(found->element_type, found->element_size))
    consider_type(naming, context, found->element_type, found->element_size);
  if (!context->bytes_by_site) return;
  g_hash_table_iter_init(&uses, context->bytes_by_site);
  for (void *value; g_hash_table_iter_next(&uses, NULL, &value);) {
    const struct site_use *use = value;
    if (use->site->field && !(use->site->verbs & VERB_HANDS_OVER))
      consider_type(naming, context, table_text(&use->unit->table, use->site->element_type),
                    use->site->element_size);
  }
}

static bool is_allocated(const struct context *context) {
  return context->entry->kind == CONTEXT_HEAP || context->entry->kind == CONTEXT_CARVED;
}

static uint64_t records_like(const struct naming *naming, const struct context *context) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(naming->records_of_type, context->record_type));
}

/* What a plain library allocates is its caller's array if probes get to see it. */
static void name_plain_heap(const struct naming *naming, struct context *context,
                            const struct node *origin) {
  const struct node *call = origin;
  while (call && call->address) call = call->parent;
  context->found = follow_flows(call, false);
  if (context->found.name && context->bytes_by_site) return;
  struct heap_name own = plain_heap_name(naming->process, origin);
  context->is_plain = own.name || !context->found.name;
  if (!context->is_plain) return;
  g_free(context->found.name);
  context->found = own;
}

static void survey_heap(const struct naming *naming, struct context *context) {
  const struct node *origin = process_node(naming->process, context->entry->origin);
  if (origin && origin->address)
    name_plain_heap(naming, context, origin);
  else
    context->found = follow_flows(origin, context->entry->kind == CONTEXT_CARVED);
  find_record_type(naming, context);
  if (context->record_type)
    g_hash_table_insert(
        naming->records_of_type, (void *)context->record_type,
        GSIZE_TO_POINTER(records_like(naming, context) + context->entry->allocations));
}

static gboolean shows_an_array(void *key, void *value G_GNUC_UNUSED, void *unused G_GNUC_UNUSED) {
  const struct table_site *site = key;
  return site->field_size > site->bytes || site->stride || site->stride_gate != TABLE_NONE;
}

/* Such as the struct that holds a matrix's size and data: it is never indexed, nor is a member. */
static bool is_lone_record(const struct context *context) {
  return context->record_type && context->entry->peak_bytes == context->record_size &&
         !context->has_stalls &&
         !(context->bytes_by_site &&
           g_hash_table_find(context->bytes_by_site, shows_an_array, NULL));
}

static struct array *name_heap(const struct naming *naming, struct context *context) {
  struct arrays *arrays = naming->process->model->arrays;
  const struct node *origin = process_node(naming->process, context->entry->origin);
  const struct gate *gate = origin ? origin->gate : NULL;
  const char *allocator = gate ? table_text(&gate->unit->table, gate->call->callee) : "";
  const char *storage = context->entry->kind == CONTEXT_CARVED ? "pool" : "heap";
  const struct site_use *use = busiest_site(context);
  struct heap_name *found = &context->found;
  bool is_in_mass = records_like(naming, context) > MASS_OF_RECORDS;
  if (!is_in_mass && (is_lone_record(context) || (!found->name && !context->has_costs)))
    return NULL;
  bool is_plain = context->is_plain;
  if (!found->name && is_plain && !use)
    found->name = plain_heap_label(naming->process, origin, found->at);
  if (!found->name) name_by_use(found, use, origin, allocator);
  struct array *array =
      is_in_mass
          ? arrays_of_records(arrays, context->record_type, found->at, storage)
          : arrays_allocated(arrays, found->name, found->at, storage, strstr(allocator, "realloc"));
  array->is_plain |= is_plain;
  if (is_plain) array_mark_inexact(array, USED_WITHOUT_PROBES);
  if (is_in_mass) arrays_set_element(arrays, array, context->record_type, context->record_size);
  arrays_set_element(arrays, array, found->element_type, found->element_size);
  if (use)
    arrays_set_element(arrays, array, table_text(&use->unit->table, use->site->element_type),
                       use->site->element_size);
  array->is_shown = true;
  return array;
}

static struct array *name_as_given(const struct naming *naming, const struct context *context) {
  struct arrays *arrays = naming->process->model->arrays;
  const struct segment_name *name = process_name(naming->process, context->entry->origin);
  const struct site_use *use = busiest_site(context);
  if (!name) return NULL;
  struct array *array = arrays_named(arrays, *name->text ? name->text : "(unnamed)",
                                     process_at_address(naming->process, name->node, 0).at);
  if (use)
    arrays_set_element(arrays, array, table_text(&use->unit->table, use->site->element_type),
                       use->site->element_size);
  array->is_shown = true;
  return array;
}

/* DWARF is searched only for the symbols that are large or cost something. */
static struct array *name_symbol(const struct naming *naming, struct context *context,
                                 const struct segment_address *symbol) {
  uint64_t relative;
  const struct module *module = process_module_at(naming->process, symbol->address, &relative);
  /* It may be a static array inside a function, which its probes have since taken over. */
  bool is_beside_probes = module && g_hash_table_size(module->units);
  if (!context->has_costs && (symbol->size < SMALLEST_IDLE_SYMBOL || is_beside_probes)) return NULL;
  context->parts = plain_static_parts(naming->process, symbol);
  FOR_EACH(struct static_part, part, context->parts) {
    part->array->is_shown = part->array->is_plain = true;
    array_mark_inexact(part->array, USED_WITHOUT_PROBES);
    sizes_add_array(naming->sizes, part->array);
  }
  const struct static_part *only = context->parts->len == 1 ? (void *)context->parts->data : NULL;
  return only && !only->offset ? only->array : NULL;
}

static void name_context(const struct naming *naming, struct context *context) {
  const struct segment_address *symbol = process_address(naming->process, context->entry->origin);
  if (context->entry->kind == CONTEXT_STATIC && symbol && symbol->kind == ADDRESS_SYMBOL) {
    context->array = name_symbol(naming, context, symbol);
  } else if (is_allocated(context)) {
    context->array = name_heap(naming, context);
  } else if (context->entry->kind == CONTEXT_NAMED) {
    context->array = name_as_given(naming, context);
  } else {
    const struct gate *gate = process_gate(naming->process, context->entry->origin);
    context->array = gate ? gate->declared : NULL;
  }
  if (context->array) context->array->has_stalls |= context->has_stalls;
  g_clear_pointer(&context->bytes_by_site, g_hash_table_unref);
  g_clear_pointer(&context->found.name, g_free);
}

static void add_sizes(const struct naming *naming) {
  g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(struct named_context));
  for (unsigned i = 0; i < naming->count; i++)
    g_array_append_val(named, ((struct named_context){naming->all[i].entry, naming->all[i].array}));
  families_add_sizes(naming->sizes, naming->process->segment, named);
}

struct naming *naming_new(const struct process *process, GHashTable *sizes) {
  const GArray *contexts = process->segment->contexts, *records = process->segment->records;
  struct naming *naming = g_new(struct naming, 1);
  *naming =
      (struct naming){process, g_new0(struct context, contexts->len), g_hash_table_new(NULL, NULL),
                      sizes,   g_hash_table_new(NULL, NULL),          contexts->len};
  for (unsigned i = 0; i < contexts->len; i++) {
    struct context *context = &naming->all[i];
    context->entry = &g_array_index(contexts, struct segment_context, i);
    g_hash_table_insert(naming->by_id, GUINT_TO_POINTER(context->entry->id), context);
  }
  for (unsigned i = 0; i < records->len; i++)
    observe(naming, &g_array_index(records, struct thread_record, i).record);
  for (unsigned i = 0; i < contexts->len; i++)
    if (is_allocated(&naming->all[i])) survey_heap(naming, &naming->all[i]);
  for (unsigned i = 0; i < contexts->len; i++) name_context(naming, &naming->all[i]);
  add_sizes(naming);
  return naming;
}

void naming_free(struct naming *naming) {
  g_hash_table_unref(naming->by_id);
  g_hash_table_unref(naming->records_of_type);
  for (unsigned i = 0; i < naming->count; i++)
    g_clear_pointer(&naming->all[i].parts, g_array_unref);
  g_free(naming->all);
  g_free(naming);
}

struct array *naming_context(const struct naming *naming, uint32_t id) {
  const struct context *context = find_context(naming, id);
  return context ? context->array : NULL;
}

struct array *naming_sample(const struct naming *naming, uint32_t id, uint64_t *offset) {
  const struct context *context = find_context(naming, id);
  if (!context || !context->parts || context->array) return naming_context(naming, id);
  FOR_EACH(struct static_part, part, context->parts) {
    if (*offset - part->offset >= part->size) continue;
    *offset -= part->offset;
    return part->array;
  }
  return NULL;
}

struct array *naming_site(const struct naming *naming, const struct unit *unit,
                          const struct table_site *site, uint32_t context) {
  return site->array == TABLE_NONE ? naming_context(naming, context) : unit->arrays[site->array];
}

void naming_mark_inexact(const struct naming *naming, const char *because) {
  GHashTableIter arrays;
  g_hash_table_iter_init(&arrays, naming->sizes);
  for (void *array; g_hash_table_iter_next(&arrays, &array, NULL);)
    array_mark_inexact(array, because);
}

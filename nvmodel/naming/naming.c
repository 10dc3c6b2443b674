/* Gives allocation contexts the names under which the program keeps their memory. */
#include "nvmodel/naming/naming.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/modules/static_scopes.h"
#include "nvmodel/naming/context.h"
#include "nvmodel/naming/doubts.h"
#include "nvmodel/naming/families.h"
#include "nvmodel/naming/flows.h"
#include "nvmodel/naming/sizes.h"
#include "nvmodel/naming/uninstrumented/found_names.h"
#include "nvmodel/naming/uninstrumented/heap_names.h"
#include "nvmodel/naming/uninstrumented/static_names.h"
#include "nvmodel/process/call_path.h"

#include <string.h>

enum { MASS_OF_RECORDS = 1000, SMALLEST_IDLE_SYMBOL = 1 << 16 };

struct naming {
  const struct process *process;
  GArray *all; /* struct context, in the segment's order */
  GHashTable *by_id;
  GHashTable *sizes;
  GHashTable *records_of_type; /* how many were allocated */
  GHashTable *name_of_type;    /* that all of them have; else empty */
};

static struct context *find_context(const struct naming *naming, uint32_t id) {
  return id ? g_hash_table_lookup(naming->by_id, GUINT_TO_POINTER(id)) : NULL;
}

static void observe(const struct naming *naming, const struct segment_record *record) {
  struct context *context = find_context(naming, record->context);
  if (record->kind != RECORD_COUNT) {
    bool is_mapping = record->kind == RECORD_TRANSFER && record->transfer_kind == TRANSFER_MAP;
    if (!context || is_mapping || record->kind == RECORD_HISTORY ||
        record->kind == RECORD_STALL_ADDRESS)
      return;
    context->has_costs = true;
    context->has_stalls |= record->kind == RECORD_SAMPLE &&
                           record->sample_kind != SAMPLE_IN_FAULT &&
                           record->sample_kind != SAMPLE_IN_ALLOCATOR;
    return;
  }
  const struct slot *slot = process_slot(naming->process, record->count.slot);
  for (const GSList *link = slot ? slot->sites : NULL; link && record->count.executions;
       link = link->next) {
    const struct table_site *site = link->data;
    if (site->array != TABLE_NONE)
      sizes_add_array(naming->sizes, slot->unit->arrays[site->array]);
    else if (context)
      context_add_use(context, (struct site_use){slot->unit, site,
                                                 (double)site->bytes * record->count.executions});
  }
}

static void name_by_use(struct heap_name *found, const struct site_use *use,
                        const struct node *origin, const char *allocator) {
  if (use) {
    found->name = g_strdup(table_text(&use->unit->table, use->site->name));
    found->at = unit_position(use->unit, use->site->scope, use->site->file, use->site->line);
  } else {
    found->name = g_strdup_printf("(allocated in %s)", *allocator ? allocator : "other code");
  }
  if (origin && (origin->slot || origin->calls)) found->at = origin->at;
  found->variable_line = 0;
}

/* A name from a library's header would mean nothing to its user. */
static void name_as_temporary(struct heap_name *found, const struct node *origin) {
  if (!is_in_library_header(found->at)) return;
  while (origin && (!origin->at.file || is_in_library_header(origin->at))) origin = origin->parent;
  if (!origin) return;
  g_free(found->name);
  found->name =
      g_strdup_printf("(temporary at %s:%u)", file_name(origin->at.file->path), origin->at.line);
  found->at = origin->at;
}

static bool takes_turns(const struct naming *naming, const struct segment_context *entry) {
  enum { FEWEST_TURNS = 4 };
  const struct node *node = process_node(naming->process, entry->origin);
  while (node && !node->calls) node = node->parent;
  return node && entry->allocated_bytes / FEWEST_TURNS >= entry->peak_bytes;
}

static bool is_allocated(const struct context *context) {
  return context->entry->kind == CONTEXT_HEAP || context->entry->kind == CONTEXT_SUBALLOCATED;
}

/* What an uninstrumented library allocates is its caller's array if probes get to see it. */
static void name_uninstrumented_heap(const struct naming *naming, struct context *context,
                                     const struct node *origin) {
  const struct node *call = origin;
  while (call && call->address) call = call->parent;
  context->found = follow_flows(call, false);
  if (context->found.name && context->bytes_by_site) return;
  struct heap_name own = uninstrumented_heap_name(naming->process, origin);
  context->is_uninstrumented = own.name || !context->found.name;
  if (!context->is_uninstrumented) return;
  g_free(context->found.name);
  context->found = own;
}

static void examine_heap(const struct naming *naming, struct context *context) {
  const struct node *origin = process_node(naming->process, context->entry->origin);
  if (origin && origin->address)
    name_uninstrumented_heap(naming, context, origin);
  else
    context->found = follow_flows(origin, context->entry->kind == CONTEXT_SUBALLOCATED);
  context_find_record_type(context, naming->process->model->nouns);
  if (!context->record_type) return;
  map_add(naming->records_of_type, context->record_type, context->entry->allocations);
  const char *name = context->found.name;
  const char *other = g_hash_table_lookup(naming->name_of_type, context->record_type);
  if (!name || (other && strcmp(name, other) != 0)) name = "";
  g_hash_table_insert(naming->name_of_type, (void *)context->record_type,
                      (void *)nouns_intern(naming->process->model->nouns, name));
}

static void set_element_by_use(struct arrays *arrays, struct array *array,
                               const struct site_use *use) {
  if (use)
    arrays_set_element(arrays, array, table_text(&use->unit->table, use->site->element_type),
                       use->site->element_size);
}

/* The nodes of a list or a tree go by their type, since no one variable keeps them. So do records
 * that are allocated under several names. */
static bool has_name_for_records(const struct naming *naming, const struct context *context) {
  const char *name = g_hash_table_lookup(naming->name_of_type, context->record_type);
  return *name && layouts_is_unlinked(naming->process->model->arrays->layouts, context->record_type,
                                      context->record_size);
}

/* Whether a call gives a variable the array that its function has allocated under that name. */
static bool finds_again(const char *allocator) {
  return strstr(allocator, "realloc") || g_str_has_prefix(allocator, "MPI_Win_shared_query") ||
         g_str_has_prefix(allocator, "mpi_win_shared_query");
}

static struct array *name_heap(const struct naming *naming, struct context *context) {
  struct arrays *arrays = naming->process->model->arrays;
  const struct node *origin = process_node(naming->process, context->entry->origin);
  const struct slot *slot = call_at(origin, NULL);
  const char *allocator = slot ? table_text(&slot->unit->table, slot->call->callee) : "";
  const char *storage = context->entry->kind == CONTEXT_SUBALLOCATED ? "pool" : "heap";
  const struct site_use *use = context_busiest_site(context);
  struct heap_name *found = &context->found;
  bool is_in_mass = map_sum(naming->records_of_type, context->record_type) > MASS_OF_RECORDS;
  if (!is_in_mass && (context_is_lone_record(context) || (!found->name && !context->has_costs)))
    return NULL;
  bool is_uninstrumented = context->is_uninstrumented;
  if (!found->name && is_uninstrumented && !use)
    found->name = uninstrumented_heap_label(naming->process, origin, found->at);
  if (!found->name) {
    name_by_use(found, use, origin, allocator);
    name_as_temporary(found, origin);
  }
  struct array *array = is_in_mass && !has_name_for_records(naming, context)
                            ? arrays_of_records(arrays, context->record_type, found->at, storage)
                            : arrays_allocated(arrays, found, storage, finds_again(allocator));
  array->is_uninstrumented |= is_uninstrumented;
  if (is_uninstrumented) array_mark_inexact(array, USED_WITHOUT_PROBES);
  if (is_in_mass) arrays_set_element(arrays, array, context->record_type, context->record_size);
  arrays_set_element(arrays, array, found->element_type, found->element_size);
  set_element_by_use(arrays, array, use);
  array->is_shown = true;
  return array;
}

static struct array *name_as_given(const struct naming *naming, const struct context *context) {
  struct arrays *arrays = naming->process->model->arrays;
  const struct segment_name *name = process_name(naming->process, context->entry->origin);
  const struct site_use *use = context_busiest_site(context);
  if (!name) return NULL;
  struct array *array = arrays_named(arrays, *name->text ? name->text : "(unnamed)",
                                     call_path_at_address(naming->process, name->node, 0).at);
  set_element_by_use(arrays, array, use);
  array->is_shown = true;
  return array;
}

static struct array *name_found(const struct naming *naming, struct context *context) {
  struct arrays *arrays = naming->process->model->arrays;
  struct heap_name *found = &context->found;
  *found = found_name(naming->process, context->entry->origin);
  context_find_record_type(context, naming->process->model->nouns);
  if (!found->name || context_is_lone_record(context)) return NULL;
  struct array *array =
      context->entry->kind == CONTEXT_FOUND_ON_STACK
          ? arrays_declared(arrays, found->name, "", found->at, STORAGE_STACK, true)
          : arrays_allocated(arrays, found, "heap", false);
  arrays_set_element(arrays, array, found->element_type, found->element_size);
  set_element_by_use(arrays, array, context_busiest_site(context));
  array->is_shown = array->is_found = true;
  context->takes_turns = true; /* each copy of an inlined function has a context of its own */
  array->is_uninstrumented |= !naming->process->units->len;
  if (array->is_uninstrumented) array_mark_inexact(array, USED_WITHOUT_PROBES);
  return array;
}

/* DWARF is searched only for the symbols that are large or cost something. */
static struct array *name_symbol(const struct naming *naming, struct context *context,
                                 const struct segment_address *symbol) {
  uint64_t relative;
  const struct module *module = process_module_at(naming->process, symbol->address, &relative);
  /* It may be a static array inside a function, which its probes have since taken over. */
  bool is_beside_probes = module && module_has_probes(module);
  if (!context->has_costs && (symbol->size < SMALLEST_IDLE_SYMBOL || is_beside_probes)) return NULL;
  g_autoptr(GArray) arrays = static_arrays_in(naming->process, symbol->address, symbol->size);
  struct array *whole = NULL;
  FOR_EACH(struct static_array, each, arrays) {
    /* Where there are several, each has had its costs, unless they overlie each other. */
    if (!whole && !each->offset && (arrays->len == 1 || each->size >= symbol->size))
      whole = each->array;
    each->array->is_shown = each->array->is_uninstrumented = true;
    array_mark_inexact(each->array, USED_WITHOUT_PROBES);
    sizes_add_array(naming->sizes, each->array);
  }
  return whole;
}

static void name_context(const struct naming *naming, struct context *context) {
  const struct segment_address *symbol = process_address(naming->process, context->entry->origin);
  if (context->entry->kind == CONTEXT_STATIC && symbol && symbol->kind == ADDRESS_SYMBOL) {
    context->array = name_symbol(naming, context, symbol);
  } else if (is_allocated(context)) {
    context->array = name_heap(naming, context);
  } else if (context->entry->kind == CONTEXT_FOUND_ON_HEAP ||
             context->entry->kind == CONTEXT_FOUND_ON_STACK) {
    context->array = name_found(naming, context);
  } else if (context->entry->kind == CONTEXT_NAMED) {
    context->array = name_as_given(naming, context);
  } else {
    const struct slot *slot = process_slot(naming->process, context->entry->origin);
    context->array = slot ? slot->declared : NULL;
  }
  if (context->array) context->array->has_stalls |= context->has_stalls;
  g_clear_pointer(&context->bytes_by_site, g_hash_table_unref);
  g_clear_pointer(&context->found.name, g_free);
}

struct naming *naming_new(const struct process *process, GHashTable *sizes) {
  const struct segment_file *segment = process->segment;
  struct naming *naming = g_new(struct naming, 1);
  *naming = (struct naming){process,
                            g_array_new(FALSE, FALSE, sizeof(struct context)),
                            g_hash_table_new(NULL, NULL),
                            sizes,
                            g_hash_table_new(NULL, NULL),
                            g_hash_table_new(NULL, NULL)};
  FOR_EACH(const struct segment_context, entry, segment->contexts) {
    g_array_append_val(naming->all, (struct context){.entry = entry});
  }
  FOR_EACH(struct context, context, naming->all) {
    g_hash_table_insert(naming->by_id, GUINT_TO_POINTER(context->entry->id), context);
  }
  FOR_EACH(const struct thread_record, entry, segment->records) { observe(naming, &entry->record); }
  FOR_EACH(struct context, context, naming->all) {
    if (!is_allocated(context)) continue;
    examine_heap(naming, context);
    context->takes_turns = takes_turns(naming, context->entry);
  }
  doubts_settle(naming->process, naming->all);
  FOR_EACH(struct context, context, naming->all) { name_context(naming, context); }
  families_add_sizes(sizes, segment, naming->all);
  sizes_add_log(sizes, segment->size_log, naming->all);
  return naming;
}

void naming_free(struct naming *naming) {
  g_hash_table_unref(naming->by_id);
  g_hash_table_unref(naming->records_of_type);
  g_hash_table_unref(naming->name_of_type);
  g_array_unref(naming->all);
  g_free(naming);
}

struct array *naming_context(const struct naming *naming, uint32_t id) {
  const struct context *context = find_context(naming, id);
  return context ? context->array : NULL;
}

struct array *naming_site(const struct naming *naming, const struct unit *unit,
                          const struct table_site *site, uint32_t context) {
  return site->array == TABLE_NONE ? naming_context(naming, context) : unit->arrays[site->array];
}

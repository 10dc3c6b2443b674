/* Gives allocation contexts the names under which the program keeps their memory. */
#include "nvmodel/naming.h"

#include "nvmodel/by_address.h"

#include <string.h>

struct context {
  const struct segment_context *entry;
  bool has_costs;
  GHashTable *bytes_by_site; /* struct site_use, by its site */
  struct array *array;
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
  GHashTable *lives; /* each array of this process to a GArray of its struct size_change */
};

struct size_change {
  uint64_t time;
  int64_t bytes;
};

struct heap_name {
  char *name;
  struct position at;
  const char *element_type;
  uint32_t element_size;
};

static struct context *find_context(const struct naming *naming, uint32_t id) {
  return id ? g_hash_table_lookup(naming->by_id, GUINT_TO_POINTER(id)) : NULL;
}

static GArray *life_of(const struct naming *naming, struct array *array) {
  GArray *life = g_hash_table_lookup(naming->lives, array);
  if (life) return life;
  life = g_array_new(FALSE, FALSE, sizeof(struct size_change));
  g_hash_table_insert(naming->lives, array, life);
  return life;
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
    if (context) context->has_costs = true;
    return;
  }
  const struct gate *gate = process_gate(naming->process, record->where);
  for (const GSList *link = gate ? gate->sites : NULL; link && record->amount; link = link->next) {
    const struct table_site *site = link->data;
    if (site->array != TABLE_NONE)
      life_of(naming, gate->unit->arrays[site->array]);
    else if (context)
      observe_site(context,
                   (struct site_use){gate->unit, site, (double)site->bytes * record->amount});
  }
}

static const struct table_flow *find_flow(const struct gate *gate, uint32_t channel) {
  for (uint32_t i = 0; i < gate->call->flow_count; i++) {
    const struct table_flow *flow = &gate->unit->table.flows[gate->call->first_flow + i];
    if (flow->from == channel) return flow;
  }
  return NULL;
}

static void take_flow(struct heap_name *found, const struct node *node,
                      const struct table_flow *flow, const char *suffix) {
  const struct unit *unit = node->gate->unit;
  const char *name = table_text(&unit->table, flow->name);
  const char *type = table_text(&unit->table, flow->element_type);
  if (*name) {
    g_free(found->name);
    found->name = g_strconcat(name, suffix, NULL);
    found->at = unit_position(unit, node->gate->call->scope, flow->file, flow->line);
  }
  /* With a suffix, the type is that of the owner. */
  if (*type && !*suffix) {
    found->element_type = type;
    found->element_size = flow->element_size;
  }
}

/* Follows the memory from its allocator outwards, as format/table.h describes. */
static struct heap_name follow_flows(const struct node *node) {
  struct heap_name found = {.element_type = ""};
  if (!node || !node->gate) return found;
  g_autoptr(GString) suffix = g_string_new(NULL);
  uint32_t channel = node->gate->call->library_channel;
  for (; node && node->gate && channel != TABLE_NONE; node = node->parent) {
    const struct table_flow *flow = find_flow(node->gate, channel);
    if (!flow) break;
    take_flow(&found, node, flow, suffix->str);
    g_string_prepend(suffix, table_text(&node->gate->unit->table, flow->path));
    channel = flow->to;
  }
  return found;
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

static struct array *name_heap(const struct naming *naming, const struct context *context) {
  struct arrays *arrays = naming->process->model->arrays;
  const struct node *origin = process_node(naming->process, context->entry->origin);
  const struct gate *gate = origin ? origin->gate : NULL;
  const char *allocator = gate ? table_text(&gate->unit->table, gate->call->callee) : "";
  const struct site_use *use = busiest_site(context);
  struct heap_name found = follow_flows(origin);
  if (!found.name && !context->has_costs) return NULL;
  if (!found.name) name_by_use(&found, use, origin, allocator);
  struct array *array =
      arrays_allocated(arrays, found.name, found.at, strstr(allocator, "realloc"));
  g_free(found.name);
  arrays_set_element(arrays, array, found.element_type, found.element_size);
  if (use)
    arrays_set_element(arrays, array, table_text(&use->unit->table, use->site->element_type),
                       use->site->element_size);
  array->is_shown = true;
  return array;
}

static void add_life(const struct naming *naming, const struct context *context) {
  const struct segment_context *entry = context->entry;
  uint64_t end = entry->live_bytes ? UINT64_MAX : MAX(entry->last_time, entry->first_time + 1);
  int64_t peak = MIN(entry->peak_bytes, (uint64_t)INT64_MAX);
  struct size_change changes[] = {{entry->first_time, peak}, {end, -peak}};
  g_array_append_vals(life_of(naming, context->array), changes, G_N_ELEMENTS(changes));
  context->array->allocations += entry->allocations;
  context->array->allocated_bytes += entry->allocated_bytes;
}

static void name_context(const struct naming *naming, struct context *context) {
  if (context->entry->kind == CONTEXT_HEAP) {
    context->array = name_heap(naming, context);
  } else {
    const struct gate *gate = process_gate(naming->process, context->entry->origin);
    context->array = gate ? gate->declared : NULL;
  }
  if (context->array) add_life(naming, context);
  g_clear_pointer(&context->bytes_by_site, g_hash_table_unref);
}

static int compare_changes(const void *left, const void *right) {
  const struct size_change *a = left, *b = right;
  return a->time != b->time ? compare_addresses(a, b) : (a->bytes > 0) - (b->bytes > 0);
}

/* Contexts whose lives overlap are taken to peak together. */
static void add_size(void *key, void *value, void *unused) {
  struct array *array = key;
  GArray *life = value;
  uint64_t live = 0, peak = 0;
  (void)unused;
  g_array_sort(life, compare_changes);
  for (unsigned i = 0; i < life->len; i++) {
    live += g_array_index(life, struct size_change, i).bytes;
    peak = MAX(peak, live);
  }
  array->size += array->declared_size ? array->declared_size : peak;
}

struct naming *naming_new(const struct process *process) {
  const GArray *contexts = process->segment->contexts, *records = process->segment->records;
  struct naming *naming = g_new(struct naming, 1);
  *naming =
      (struct naming){process, g_new0(struct context, contexts->len), g_hash_table_new(NULL, NULL),
                      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
  for (unsigned i = 0; i < contexts->len; i++) {
    struct context *context = &naming->all[i];
    context->entry = &g_array_index(contexts, struct segment_context, i);
    g_hash_table_insert(naming->by_id, GUINT_TO_POINTER(context->entry->id), context);
  }
  for (unsigned i = 0; i < records->len; i++)
    observe(naming, &g_array_index(records, struct thread_record, i).record);
  for (unsigned i = 0; i < contexts->len; i++) name_context(naming, &naming->all[i]);
  g_hash_table_foreach(naming->lives, add_size, NULL);
  return naming;
}

void naming_free(struct naming *naming) {
  g_hash_table_unref(naming->by_id);
  g_hash_table_unref(naming->lives);
  g_free(naming->all);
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

void naming_mark_inexact(const struct naming *naming, const char *because) {
  GHashTableIter arrays;
  g_hash_table_iter_init(&arrays, naming->lives);
  for (void *array; g_hash_table_iter_next(&arrays, &array, NULL);)
    array_mark_inexact(array, because);
}

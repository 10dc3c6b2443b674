/* Builds sets of active sentences from chains of calls, less the calls that have returned. */
#include "nvmodel/process/call_path.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/process/routines.h"
#include "nvmodel/process/uninstrumented_constructs.h"

/* Far more than the runtime's set holds. It stops a cycle in a damaged segment. */
enum { MAX_NODE_DEPTH = 4096 };

static struct position position_of_call(const struct slot *slot) {
  return unit_position(slot->unit, slot->call->scope, slot->call->file, slot->call->line);
}

/* The phase or sentence that a slot stands for; NULL if none. */
static const struct noun *declared_at(const struct process *process, uint32_t slot) {
  void *id = g_hash_table_lookup(process->name_of_slot, GUINT_TO_POINTER(slot));
  return process_object(process, GPOINTER_TO_UINT(id));
}

/* An uninstrumented construct's body is a function of its own, by the name of the one that it is
 * in.
 */
static const struct sas *enter_code(const struct process *process, const struct sas *sas,
                                    const struct noun *scope) {
  bool is_body = sas && sas->scope->is_uninstrumented && sas->scope->kind == NOUN_CONSTRUCT &&
                 sas->scope->function == scope;
  return is_body ? sas : sas_enter(process->model->sets, sas, scope);
}

static bool is_call(const struct node *node) {
  return (node->slot || node->calls) && node->at.scope;
}

static bool is_from(const struct node *node, const struct noun *function) {
  return node && is_call(node) && node->at.scope->function == function;
}

/* A loop or construct enters the set at its own line, and calls nothing. */
static bool starts_scope(const struct node *node) {
  const struct noun *scope = node->at.scope;
  return node->slot && scope->kind != NOUN_FUNCTION && scope->line == node->at.line &&
         !*table_text(&node->slot->unit->table, node->slot->call->callee);
}

/* The thread is in `function`, so that function's latest call is over, and all calls after it.
 * Its constructs go too: the position in the function brings back those that still run. */
static const struct node *drop_returned(const struct node *node, const struct noun *function) {
  const struct node *call = node;
  while (call && !is_from(call, function)) call = call->parent;
  if (!call) return node;
  do call = call->parent;
  while (is_from(call, function) && starts_scope(call));
  return call;
}

static void place_under(struct node *node, const struct node *parent) {
  *node = parent ? (struct node){.parent = parent, .at = parent->at, .sas = parent->sas}
                 : (struct node){0};
}

/* Each function that is inlined at the address gets a node, as it would from its probes. The frame
 * may have run probes too, whose calls these replace. False if it is no function with probes. */
static bool enter_clean_call(struct process *process, struct node *node, uint64_t address) {
  uint64_t relative;
  const struct module *module = process_module_at(process, address - 1, &relative);
  if (!module || !module_has_probes(module)) return false;
  const struct place *place = process_find_place(process, address - 1);
  /* The standard library's templates are part of the call that has led to them. */
  if (!place->count && node->parent && node->parent->calls) {
    *node = *node->parent;
    return true;
  }
  if (!place->count ||
      !g_hash_table_contains(module->calls, place->positions[place->count - 1].scope->function))
    return false;
  const struct node *parent = node->parent;
  for (unsigned i = place->count; i-- > 0;)
    parent = drop_returned(parent, place->positions[i].scope->function);
  for (unsigned i = 0; i < place->count; i++) {
    /* A function's call of one of its own copies is no call in the source. */
    if (i && place->positions[i].scope->function != node->at.scope->function)
      g_ptr_array_add(process->inlined_calls, (void *)(parent = g_memdup2(node, sizeof *node)));
    place_under(node, parent);
    node->at = place->positions[i];
    node->sas = enter_code(process, node->sas, node->at.scope);
    node->calls = g_hash_table_lookup(module->calls, node->at.scope->function);
  }
  node->return_address = address;
  return true;
}

/* The calls that have led to a check end with the check itself. */
static void enter_probed_call(const struct process *process, struct node *node,
                              const struct slot *slot) {
  struct position at = position_of_call(slot);
  if (at.scope && node->parent && node->parent->calls && is_from(node->parent, at.scope->function))
    place_under(node, node->parent->parent);
  node->slot = slot;
  node->at = at;
  node->sas = sas_enter(process->model->sets, node->sas, at.scope);
}

static void enter_uninstrumented_call(const struct process *process, struct node *node,
                                      uint64_t address) {
  const struct place *place = process_find_place(process, address - 1);
  node->address = node->return_address = address;
  for (unsigned i = 0; place && i < place->count; i++) {
    node->at = place->positions[i];
    node->sas = enter_code(process, node->sas, node->at.scope);
  }
}

static void enter_uninstrumented_construct(const struct process *process, struct node *node,
                                           const struct segment_address *entry) {
  const struct place *place = process_find_place(process, entry->address);
  struct position at = {.scope = place ? place->library_function : NULL};
  if (place && place->count)
    at = place->positions[entry->size & REGION_BY_BODY ? 0 : place->count - 1];
  node->construct =
      uninstrumented_construct(process->model->nouns, entry->size & ~REGION_BY_BODY, at);
  if (!node->construct) return;
  node->at = (struct position){node->construct, at.file, node->construct->line};
  node->sas = sas_enter_within(process->model->sets, enter_code(process, node->sas, at.scope),
                               node->construct);
}

static const struct node *resolve_node(struct process *process, GHashTable *entries, uint32_t id,
                                       int depth) {
  const struct segment_node *entry = g_hash_table_lookup(entries, GUINT_TO_POINTER(id));
  if (!entry || depth > MAX_NODE_DEPTH) return process_node(process, id);
  g_hash_table_remove(entries, GUINT_TO_POINTER(id));
  const struct node *parent = resolve_node(process, entries, entry->parent, depth + 1);
  const struct slot *slot = process_slot(process, entry->slot);
  struct node *node = g_new(struct node, 1);
  place_under(node, parent);
  const struct segment_address *uninstrumented = process_address(process, entry->slot);
  if (uninstrumented && uninstrumented->kind == ADDRESS_CALL) {
    if (!enter_clean_call(process, node, uninstrumented->address))
      enter_uninstrumented_call(process, node, uninstrumented->address);
  } else if (uninstrumented && uninstrumented->kind == ADDRESS_REGION) {
    enter_uninstrumented_construct(process, node, uninstrumented);
  } else if (uninstrumented && uninstrumented->kind == ADDRESS_KERNEL) {
    node->kernel_address = uninstrumented->address;
  } else if (slot && slot->call) {
    enter_probed_call(process, node, slot);
  } else {
    node->sas = sas_enter(process->model->sets, node->sas, declared_at(process, entry->slot));
  }
  g_hash_table_insert(process->nodes, GUINT_TO_POINTER(id), node);
  return node;
}

void process_resolve_nodes(struct process *process) {
  const GArray *nodes = process->segment->nodes;
  g_autoptr(GHashTable) unresolved = g_hash_table_new(NULL, NULL);
  FOR_EACH(struct segment_node, entry, nodes) {
    if (entry->id) g_hash_table_insert(unresolved, GUINT_TO_POINTER(entry->id), entry);
  }
  FOR_EACH(const struct segment_node, entry, nodes) {
    resolve_node(process, unresolved, entry->id, 0);
  }
}

static uint64_t hash_of_call(struct position at) {
  uint64_t hash = ((uint64_t)(at.scope ? at.scope->id : 0) << 32 | at.line) * 0x9E3779B97F4A7C15U;
  return (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9U;
}

static uint64_t hash_of_calls(const struct node *node) {
  uint64_t hash = 0;
  for (; node; node = node->parent)
    if (is_call(node) && !starts_scope(node)) hash += hash_of_call(node->at);
  return hash;
}

static const struct noun *function_at(struct position at) {
  return at.scope ? at.scope->function : NULL;
}

static struct call_path at_positions(const struct process *process, const struct node *node,
                                     const struct position *positions, unsigned count) {
  for (unsigned i = count; i-- > 0;)
    if (positions[i].scope) node = drop_returned(node, positions[i].scope->function);
  struct call_path path = {node ? node->sas : NULL, positions[count - 1], false,
                           hash_of_calls(node), function_at(positions[count - 1])};
  for (unsigned i = 0; i + 1 < count; i++) path.call_lines += hash_of_call(positions[i]);
  for (unsigned i = 0; i < count; i++) path.sas = enter_code(process, path.sas, positions[i].scope);
  return path;
}

struct call_path call_path_in_unit(const struct process *process, uint32_t node,
                                   const struct unit *unit, uint32_t scope, uint32_t file,
                                   uint32_t line) {
  struct position at = unit_position(unit, scope, file, line);
  if (scope == TABLE_NONE || unit->table.scopes[scope].kind != SCOPE_CALLED)
    return at_positions(process, process_node(process, node), &at, 1);
  struct call_path caller =
      call_path_in_unit(process, node, unit, unit->table.scopes[scope].parent, file, line);
  return (struct call_path){sas_enter(process->model->sets, caller.sas, at.scope), at, false,
                            caller.call_lines, caller.called};
}

static struct call_path at_address(const struct process *process, const struct node *node,
                                   uint64_t address) {
  const struct place *place = address ? process_find_place(process, address) : NULL;
  if (place && place->count) return at_positions(process, node, place->positions, place->count);
  struct call_path path = {0};
  if (node)
    path = (struct call_path){node->sas, node->at, address != 0,
                              hash_of_calls(drop_returned(node, function_at(node->at))),
                              function_at(node->at)};
  if (place)
    path.sas = sas_enter(process->model->sets, path.sas, routine_at(process, node, address));
  return path;
}

/* Each pass over the samples asks again, and so does each thread of a team. */
struct call_path call_path_at_address(const struct process *process, uint32_t node_id,
                                      uint64_t address) {
  const struct node *node = process_node(process, node_id);
  GHashTable *of_node = g_hash_table_lookup(process->call_paths, node);
  if (!of_node) g_hash_table_insert(process->call_paths, (void *)node, of_node = map_of_structs());
  const struct call_path *known = g_hash_table_lookup(of_node, GSIZE_TO_POINTER(address));
  if (known) return *known;
  struct call_path found = at_address(process, node, address);
  g_hash_table_insert(of_node, GSIZE_TO_POINTER(address), g_memdup2(&found, sizeof found));
  return found;
}

/* A loop, a construct and an outlined body have nodes too, which lead on within their function. */
static void add_call(GArray *calls, const struct sas *sas, struct position at,
                     const struct noun **callee) {
  if (!sas || !at.scope) return;
  if (*callee && *callee != at.scope->function)
    g_array_append_val(calls, ((struct call){sas, at, *callee}));
  *callee = at.scope->function;
}

void call_path_list_calls(const struct process *process, uint32_t node_id, uint64_t address,
                          GArray *calls) {
  const struct node *node = process_node(process, node_id);
  const struct place *place = process_find_place(process, address);
  g_array_set_size(calls, 0);
  if (!place) return;
  const struct noun *callee =
      place->count ? function_at(place->positions[0]) : routine_at(process, node, address);
  for (unsigned i = place->count; i-- > 0;)
    node = drop_returned(node, function_at(place->positions[i]));
  const struct sas *sas = node ? node->sas : NULL;
  for (unsigned i = 0; i + 1 < place->count; i++) {
    const struct noun *inlined = function_at(place->positions[i + 1]);
    sas = enter_code(process, sas, place->positions[i].scope);
    add_call(calls, sas, place->positions[i], &inlined);
  }
  for (; node; node = node->parent)
    if (is_call(node) || node->address) add_call(calls, node->sas, node->at, &callee);
}

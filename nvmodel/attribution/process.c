/* Resolves a segment's ids, and works out which sentences were active at a cost. */
#include "nvmodel/attribution/process.h"

#include "nvmodel/attribution/place.h"
#include "nvmodel/attribution/plain_constructs.h"
#include "nvmodel/attribution/run_names.h"
#include "nvmodel/binary/by_address.h"

#include <string.h>
#include <sys/stat.h>

/* Far more than the runtime's set holds. It stops a cycle in a damaged segment. */
enum { MAX_NODE_DEPTH = 4096 };

struct binary {
  struct module *module;
  struct places *places;
};

struct mapping {
  const struct segment_module *entry;
  struct binary *binary;
};

struct numbered_unit {
  uint64_t first_gate;
  const struct unit *unit;
};

static void free_binary(void *value) {
  struct binary *binary = value;
  places_free(binary->places);
  module_free(binary->module);
  g_free(binary);
}

GHashTable *binaries_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_binary);
}

static void note_changed(struct notes *notes, const struct module *module) {
  notes_add(notes, NOTE_BINARY_CHANGED,
            "%s %s, so some of its costs have no names; keep it as it was built until the profile "
            "is written.",
            module->path,
            module->is_gone ? "is gone or unreadable"
            : module->file  ? "lacks the tables of the code that ran"
                            : "has changed since it was started");
}

/* Where there is no build id to compare. Older runtimes leave no stamp. */
static bool has_other_stamp(const struct segment_module *entry) {
  struct segment_stamp stamp;
  struct stat status;
  memcpy(&stamp, entry->build_id, sizeof stamp);
  return !entry->build_id_size && stamp.size && stat(entry->path, &status) == 0 &&
         (status.st_size != stamp.size || status.st_mtim.tv_sec != stamp.seconds ||
          status.st_mtim.tv_nsec != stamp.nanoseconds);
}

static struct binary *load_binary(struct model *model, GHashTable *binaries,
                                  const struct segment_module *entry, const GArray *units) {
  g_autofree char *build_id = has_other_stamp(entry)
                                  ? g_strdup("of no file")
                                  : build_id_text(entry->build_id, entry->build_id_size);
  g_autofree char *key = g_strconcat(build_id, " ", entry->path, NULL);
  struct binary *binary = g_hash_table_lookup(binaries, key);
  if (binary) return binary;
  binary = g_new(struct binary, 1);
  binary->module = module_load(model, entry->path, build_id, units);
  if (!binary->module->file && !binary->module->is_gone) note_changed(model->notes, binary->module);
  binary->places = places_new(model, binary->module);
  g_hash_table_insert(binaries, g_steal_pointer(&key), binary);
  return binary;
}

static const struct module *module_with_id(const struct process *process, uint32_t id) {
  for (unsigned i = 0; i < process->mappings->len; i++) {
    const struct mapping *mapping = &g_array_index(process->mappings, struct mapping, i);
    if (mapping->entry->id == id) return mapping->binary->module;
  }
  return NULL;
}

static void number_unit(struct process *process, const struct segment_unit *entry) {
  const struct module *module = module_with_id(process, entry->module);
  const struct unit *unit = module ? g_hash_table_lookup(module->units, &entry->unit_id) : NULL;
  bool fits = unit && unit->table.header->gate_count == entry->gate_count;
  struct numbered_unit numbered = {entry->first_gate, unit};
  if (fits && entry->gate_count) g_array_append_val(process->units, numbered);
  process->lacks_tables |= !fits;
  if (module && (!fits || !module->file)) note_changed(process->model->notes, module);
}

static struct position position_of_call(const struct gate *gate) {
  return unit_position(gate->unit, gate->call->scope, gate->call->file, gate->call->line);
}

static void index_names(struct process *process) {
  const GArray *names = process->segment->names;
  for (unsigned i = 0; i < names->len; i++) {
    struct segment_name *name = &g_array_index(names, struct segment_name, i);
    if (name->id) g_hash_table_insert(process->names, GUINT_TO_POINTER(name->id), name);
    if (name->kind == NAME_PHASE || name->kind == NAME_SENTENCE)
      g_hash_table_insert(process->name_of_gate, GUINT_TO_POINTER(name->gate),
                          GUINT_TO_POINTER(name->id));
  }
}

static void index_addresses(struct process *process) {
  const GArray *addresses = process->segment->addresses;
  for (unsigned i = 0; i < addresses->len; i++) {
    struct segment_address *entry = &g_array_index(addresses, struct segment_address, i);
    g_hash_table_insert(process->addresses, GUINT_TO_POINTER(entry->gate), entry);
  }
}

/* The phase or sentence that a gate stands for; NULL if none. */
static const struct noun *declared_at(const struct process *process, uint32_t gate) {
  void *id = g_hash_table_lookup(process->name_of_gate, GUINT_TO_POINTER(gate));
  return process_object(process, GPOINTER_TO_UINT(id));
}

static const struct place *find_place(const struct process *process, uint64_t address);

/* A plain construct's body is a function of its own, by the name of the one that it is in. */
static const struct sas *enter_code(const struct process *process, const struct sas *sas,
                                    const struct noun *scope) {
  bool is_body = sas && sas->scope->is_plain && sas->scope->kind == NOUN_CONSTRUCT &&
                 sas->scope->function == scope;
  return is_body ? sas : sas_enter(process->model->sets, sas, scope);
}

static void enter_plain_call(const struct process *process, struct node *node, uint64_t address) {
  const struct place *place = find_place(process, address - 1);
  node->address = address;
  for (unsigned i = 0; place && i < place->count; i++) {
    node->at = place->positions[i];
    node->sas = enter_code(process, node->sas, node->at.scope);
  }
}

static void enter_plain_construct(const struct process *process, struct node *node,
                                  const struct segment_address *entry) {
  const struct place *place = find_place(process, entry->address);
  struct position at = {.scope = place ? place->library_function : NULL};
  if (place && place->count)
    at = place->positions[entry->size & REGION_BY_BODY ? 0 : place->count - 1];
  node->construct = plain_construct(process->model->nouns, entry->size & ~REGION_BY_BODY, at);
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
  const struct gate *gate = process_gate(process, entry->gate);
  struct node *node = g_new0(struct node, 1);
  if (parent) *node = (struct node){.parent = parent, .at = parent->at, .sas = parent->sas};
  const struct segment_address *plain = process_address(process, entry->gate);
  if (plain && plain->kind == ADDRESS_CALL) {
    enter_plain_call(process, node, plain->address);
  } else if (plain && plain->kind == ADDRESS_REGION) {
    enter_plain_construct(process, node, plain);
  } else if (gate && gate->call) {
    node->gate = gate;
    node->at = position_of_call(gate);
    node->sas = sas_enter(process->model->sets, node->sas, node->at.scope);
  } else {
    node->sas = sas_enter(process->model->sets, node->sas, declared_at(process, entry->gate));
  }
  g_hash_table_insert(process->nodes, GUINT_TO_POINTER(id), node);
  return node;
}

static void resolve_nodes(struct process *process) {
  const GArray *nodes = process->segment->nodes;
  g_autoptr(GHashTable) unresolved = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < nodes->len; i++) {
    struct segment_node *entry = &g_array_index(nodes, struct segment_node, i);
    if (entry->id) g_hash_table_insert(unresolved, GUINT_TO_POINTER(entry->id), entry);
  }
  for (unsigned i = 0; i < nodes->len; i++)
    resolve_node(process, unresolved, g_array_index(nodes, struct segment_node, i).id, 0);
}

struct process *process_new(struct model *model, GHashTable *binaries,
                            const struct segment_file *segment) {
  struct process *process = g_new(struct process, 1);
  *process = (struct process){model,
                              segment,
                              g_array_new(FALSE, FALSE, sizeof(struct mapping)),
                              g_array_new(FALSE, FALSE, sizeof(struct numbered_unit)),
                              g_hash_table_new_full(NULL, NULL, NULL, g_free),
                              g_hash_table_new(NULL, NULL),
                              g_hash_table_new(NULL, NULL),
                              g_hash_table_new(NULL, NULL),
                              g_hash_table_new(NULL, NULL),
                              false,
                              NULL};
  for (unsigned i = 0; i < segment->modules->len; i++) {
    const struct segment_module *entry = &g_array_index(segment->modules, struct segment_module, i);
    struct mapping mapping = {entry, load_binary(model, binaries, entry, segment->units)};
    g_array_append_val(process->mappings, mapping);
  }
  for (unsigned i = 0; i < segment->units->len; i++)
    number_unit(process, &g_array_index(segment->units, struct segment_unit, i));
  g_array_sort(process->units, compare_addresses);
  index_names(process);
  index_addresses(process);
  resolve_nodes(process);
  return process;
}

void process_free(struct process *process) {
  g_array_unref(process->mappings);
  g_array_unref(process->units);
  g_hash_table_unref(process->nodes);
  g_hash_table_unref(process->names);
  g_hash_table_unref(process->name_of_gate);
  g_hash_table_unref(process->objects);
  g_hash_table_unref(process->addresses);
  g_free(process);
}

const struct gate *process_gate(const struct process *process, uint64_t id) {
  size_t count = count_at_or_below(process->units, id);
  if (!count) return NULL;
  struct numbered_unit found = g_array_index(process->units, struct numbered_unit, count - 1);
  uint64_t index = id - found.first_gate;
  return index < found.unit->table.header->gate_count ? &found.unit->gates[index] : NULL;
}

const struct node *process_node(const struct process *process, uint32_t id) {
  return g_hash_table_lookup(process->nodes, GUINT_TO_POINTER(id));
}

const struct segment_name *process_name(const struct process *process, uint32_t id) {
  return g_hash_table_lookup(process->names, GUINT_TO_POINTER(id));
}

const struct segment_address *process_address(const struct process *process, uint32_t gate) {
  return g_hash_table_lookup(process->addresses, GUINT_TO_POINTER(gate));
}

static bool is_from(const struct node *node, const struct noun *function) {
  return node && node->gate && node->at.scope && node->at.scope->function == function;
}

/* A loop or construct enters the set at its own line, and calls nothing. */
static bool starts_scope(const struct node *node) {
  const struct noun *scope = node->at.scope;
  return scope->kind != NOUN_FUNCTION && scope->line == node->at.line &&
         !*table_text(&node->gate->unit->table, node->gate->call->callee);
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

static struct situation at_positions(const struct process *process, const struct node *node,
                                     const struct position *positions, unsigned count) {
  for (unsigned i = count; i-- > 0;)
    if (positions[i].scope) node = drop_returned(node, positions[i].scope->function);
  struct situation situation = {node ? node->sas : NULL, positions[count - 1], false};
  for (unsigned i = 0; i < count; i++)
    situation.sas = enter_code(process, situation.sas, positions[i].scope);
  return situation;
}

struct situation process_at_place(const struct process *process, uint32_t node,
                                  const struct unit *unit, uint32_t scope, uint32_t file,
                                  uint32_t line) {
  struct position at = unit_position(unit, scope, file, line);
  if (scope == TABLE_NONE || unit->table.scopes[scope].kind != SCOPE_CALLED)
    return at_positions(process, process_node(process, node), &at, 1);
  struct situation caller =
      process_at_place(process, node, unit, unit->table.scopes[scope].parent, file, line);
  return (struct situation){sas_enter(process->model->sets, caller.sas, at.scope), at, false};
}

/* Of libraries that were loaded at one address in turn, the last is taken. */
static const struct mapping *find_mapping(const struct process *process, uint64_t address) {
  for (unsigned i = process->mappings->len; i-- > 0;) {
    const struct mapping *mapping = &g_array_index(process->mappings, struct mapping, i);
    if (address >= mapping->entry->begin && address < mapping->entry->end) return mapping;
  }
  return NULL;
}

struct module *process_module_at(const struct process *process, uint64_t address,
                                 uint64_t *relative) {
  const struct mapping *mapping = find_mapping(process, address);
  if (!mapping) return NULL;
  *relative = address - mapping->entry->bias;
  return mapping->binary->module;
}

struct places *process_places_at(const struct process *process, uint64_t address,
                                 uint64_t *relative) {
  return process_module_at(process, address, relative)
             ? find_mapping(process, address)->binary->places
             : NULL;
}

static bool is_program(const struct process *process, const struct mapping *mapping) {
  return mapping == &g_array_index(process->mappings, struct mapping, 0);
}

static const struct place *find_place(const struct process *process, uint64_t address) {
  const struct mapping *mapping = find_mapping(process, address);
  if (!mapping) return NULL;
  return places_find(mapping->binary->places, address - mapping->entry->bias,
                     is_program(process, mapping));
}

/* What a library calls its own locks, such as that of all critical sections, tells users nothing.
 */
static const char *users_symbol_at(const struct process *process, uint64_t address) {
  const struct mapping *mapping = find_mapping(process, address);
  if (!mapping) return NULL;
  if (!is_program(process, mapping) && !g_hash_table_size(mapping->binary->module->units))
    return NULL;
  return places_symbol(mapping->binary->places, address - mapping->entry->bias);
}

const struct noun *process_object(const struct process *process, uint32_t name_id) {
  const struct segment_name *name = process_name(process, name_id);
  const struct noun *noun = g_hash_table_lookup(process->objects, GUINT_TO_POINTER(name_id));
  if (noun || !name) return noun;
  struct nouns *nouns = process->model->nouns;
  noun = name->kind == NAME_LOCK ? noun_of_lock(nouns, users_symbol_at(process, name->address),
                                                process_at_address(process, name->node, 0).at)
                                 : noun_of_name(nouns, name);
  g_hash_table_insert(process->objects, GUINT_TO_POINTER(name_id), (void *)noun);
  return noun;
}

struct situation process_at_address(const struct process *process, uint32_t node_id,
                                    uint64_t address) {
  const struct node *node = process_node(process, node_id);
  const struct place *place = address ? find_place(process, address) : NULL;
  if (place && place->count) return at_positions(process, node, place->positions, place->count);
  struct situation situation = {0};
  if (node) situation = (struct situation){node->sas, node->at, address != 0};
  if (place)
    situation.sas = sas_enter(process->model->sets, situation.sas, place->library_function);
  return situation;
}

/* Collects variables from scopes and units. A unit is read when it is first needed. */
#include "nvmodel/binary/debug_info/variables.h"

#include "nvmodel/binary/dwarf/code_ranges.h"
#include "nvmodel/binary/dwarf/locations.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

#include <string.h>

enum { MAX_NESTING = 64 };

struct variables *variables_new(struct debug_info *info) {
  struct variables *variables = g_new(struct variables, 1);
  struct debug_units *dwarf = debug_info_dwarf(info);
  *variables = (struct variables){
      info,
      dwarf,
      types_new(dwarf),
      map_of_lists(),
      map_of_lists(),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
      g_hash_table_new(NULL, NULL),
      g_hash_table_new(g_str_hash, g_str_equal)};
  return variables;
}

void variables_free(struct variables *variables) {
  if (!variables) return;
  types_free(variables->types);
  g_hash_table_unref(variables->by_unit);
  g_hash_table_unref(variables->by_function);
  g_hash_table_unref(variables->by_scope);
  g_hash_table_unref(variables->by_address);
  g_hash_table_unref(variables->common_blocks);
  g_free(variables);
}

const struct type *variable_type(const struct variables *variables,
                                 const struct variable *variable) {
  return type_at(variables->types, variable->entry.type);
}

/* A block without code of its own is an abstract one, or was optimised away. It has the `outer`
 * ranges. */
static GArray *ranges_of_block(struct debug_units *dwarf, Dwarf_Off block, GArray *outer) {
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct code_range));
  if (!code_ranges_add(ranges, dwarf, block, 0)) return outer ? g_array_ref(outer) : NULL;
  code_ranges_sort(ranges);
  return g_steal_pointer(&ranges);
}

/* `ranges` are the scope's, or NULL for the whole function. */
static void add_scope(struct debug_units *dwarf, GArray *list, Dwarf_Off scope, GArray *ranges,
                      int depth) {
  g_autoptr(GArray) children = entry_children(dwarf, scope);
  FOR_EACH(struct child, child, children) {
    if (child->tag != DW_TAG_variable && child->tag != DW_TAG_formal_parameter) continue;
    struct scoped_variable scoped = {{.entry = entry_at(dwarf, child->offset),
                                      .address = location_fixed(dwarf, child->offset),
                                      .parameter = NOT_A_PARAMETER},
                                     NULL};
    if (!scoped.variable.entry.name) continue;
    if (ranges) scoped.ranges = g_array_ref(ranges);
    g_array_append_val(list, scoped);
  }
  FOR_EACH(struct child, child, children) {
    if (child->tag != DW_TAG_lexical_block || depth >= MAX_NESTING) continue;
    g_autoptr(GArray) inner = ranges_of_block(dwarf, child->offset, ranges);
    add_scope(dwarf, list, child->offset, inner, depth + 1);
  }
}

static Dwarf_Off abstract_origin(struct debug_units *dwarf, Dwarf_Off offset) {
  Dwarf_Off origin = entry_reference(dwarf, offset, DW_AT_abstract_origin);
  return origin ? origin : offset;
}

/* An inlined or cloned function may list its parameters in any order, or only some. */
static void number_parameters(struct debug_units *dwarf, Dwarf_Off function, GArray *list) {
  g_autoptr(GArray) children = entry_children(dwarf, function);
  int position = 0;
  FOR_EACH(struct child, child, children) {
    if (child->tag != DW_TAG_formal_parameter) continue;
    struct entry parameter = entry_at(dwarf, child->offset);
    if (parameter.is_artificial) continue;
    FOR_EACH(struct scoped_variable, scoped, list) {
      if (scoped->variable.entry.origin == parameter.origin) scoped->variable.parameter = position;
    }
    position++;
  }
}

static void clear_scoped(void *scoped) {
  g_clear_pointer(&((struct scoped_variable *)scoped)->ranges, g_array_unref);
}

const GArray *variables_of_frame(struct variables *variables, const struct debug_frame *frame) {
  GArray *list = g_hash_table_lookup(variables->by_function, GSIZE_TO_POINTER(frame->entry));
  if (list) return list;
  list = map_list(variables->by_function, GSIZE_TO_POINTER(frame->entry),
                  sizeof(struct scoped_variable));
  g_array_set_clear_func(list, clear_scoped);
  debug_info_enter(variables->info);
  if (!frame->entry) return list;
  Dwarf_Off origin = abstract_origin(variables->dwarf, frame->entry);
  if (origin != frame->entry) add_scope(variables->dwarf, list, origin, NULL, 0);
  add_scope(variables->dwarf, list, frame->entry, NULL, 0);
  number_parameters(variables->dwarf, origin, list);
  return list;
}

bool variable_is_in_scope(const struct scoped_variable *scoped, uint64_t address) {
  return !scoped->ranges || code_ranges_find(scoped->ranges, address);
}

const GArray *variables_in_frame(struct variables *variables, const struct debug_frame *frame,
                                 uint64_t address) {
  g_autofree char *key = g_strdup_printf("%lx %lx", frame->entry, address);
  GArray *list = g_hash_table_lookup(variables->by_scope, key);
  if (list) return list;
  list = g_array_new(FALSE, FALSE, sizeof(struct variable));
  g_hash_table_insert(variables->by_scope, g_steal_pointer(&key), list);
  FOR_EACH(const struct scoped_variable, scoped, variables_of_frame(variables, frame)) {
    if (variable_is_in_scope(scoped, address)) g_array_append_vals(list, &scoped->variable, 1);
  }
  return list;
}

const struct variable *variables_find(const GArray *list, const char *name) {
  for (unsigned i = list->len; i-- > 0;) {
    const struct variable *variable = &g_array_index(list, struct variable, i);
    if (strcmp(variable->entry.name, name) == 0) return variable;
  }
  return NULL;
}

static void add_common_block(struct variables *variables, Dwarf_Off block) {
  const char *symbol = entry_at(variables->dwarf, block).symbol;
  if (symbol)
    g_hash_table_insert(variables->common_blocks, (void *)symbol, GSIZE_TO_POINTER(block));
}

/* dwz moves the declarations that units share into others, which they import. */
struct unit_walk {
  GArray *list, *units;
  GHashTable *seen;
};

static void add_unit(struct unit_walk *walk, Dwarf_Off unit) {
  if (g_hash_table_add(walk->seen, GSIZE_TO_POINTER(unit))) g_array_append_val(walk->units, unit);
}

static void add_fixed(struct variables *variables, struct unit_walk *walk, Dwarf_Off scope,
                      Dwarf_Off function, int depth) {
  struct debug_units *dwarf = variables->dwarf;
  g_autoptr(GArray) children = entry_children(dwarf, depth < MAX_NESTING ? scope : 0);
  FOR_EACH(struct child, child, children) {
    if (child->tag == DW_TAG_subprogram)
      add_fixed(variables, walk, child->offset, child->offset, depth + 1);
    if (child->tag == DW_TAG_namespace || child->tag == DW_TAG_module ||
        child->tag == DW_TAG_lexical_block)
      add_fixed(variables, walk, child->offset, function, depth + 1);
    if (child->tag == DW_TAG_common_block) {
      add_common_block(variables, child->offset);
      add_fixed(variables, walk, child->offset, 0, depth + 1);
    }
    if (child->tag == DW_TAG_imported_unit)
      add_unit(walk, entry_reference(dwarf, child->offset, DW_AT_import));
    if (child->tag != DW_TAG_variable) continue;
    struct variable variable = {.address = location_fixed(dwarf, child->offset),
                                .function = function,
                                .parameter = NOT_A_PARAMETER};
    if (function && !variable.address) continue;
    variable.entry = entry_at(dwarf, child->offset);
    if (variable.entry.name) g_array_append_val(walk->list, variable);
  }
}

const GArray *variables_of_unit(struct variables *variables, Dwarf_Off unit) {
  GArray *list = g_hash_table_lookup(variables->by_unit, GSIZE_TO_POINTER(unit));
  if (list) return list;
  list = map_list(variables->by_unit, GSIZE_TO_POINTER(unit), sizeof(struct variable));
  debug_info_enter(variables->info);
  g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(Dwarf_Off));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  struct unit_walk walk = {list, units, seen};
  add_unit(&walk, unit);
  for (unsigned i = 0; i < units->len; i++)
    add_fixed(variables, &walk, g_array_index(units, Dwarf_Off, i), 0, 0);
  FOR_EACH(struct variable, variable, list) {
    void *key = GSIZE_TO_POINTER(variable->address);
    if (key && !g_hash_table_contains(variables->by_address, key))
      g_hash_table_insert(variables->by_address, key, list);
  }
  return list;
}

static const struct variable *global_in(struct variables *variables, Dwarf_Off unit,
                                        const char *name) {
  const GArray *list = variables_of_unit(variables, unit);
  FOR_EACH(const struct variable, variable, list) {
    if (!variable->function && strcmp(variable->entry.name, name) == 0) return variable;
  }
  return NULL;
}

/* After link-time optimisation, a function's code is in another unit than its declarations. */
const struct variable *variables_global(struct variables *variables,
                                        const struct debug_frame *frame, const char *name) {
  const struct debug_unit *home =
      debug_unit_of(variables->dwarf, abstract_origin(variables->dwarf, frame->entry));
  const struct variable *found = home ? global_in(variables, home->root, name) : NULL;
  return found ? found : global_in(variables, frame->unit, name);
}

static const struct variable *covering_in(struct variables *variables, Dwarf_Off unit,
                                          uint64_t address) {
  const GArray *list = variables_of_unit(variables, unit);
  const struct variable *nearest = NULL;
  FOR_EACH(const struct variable, variable, list) {
    if (variable->address && variable->address <= address &&
        (!nearest || variable->address > nearest->address))
      nearest = variable;
  }
  return nearest && address - nearest->address < variable_type(variables, nearest)->size ? nearest
                                                                                         : NULL;
}

const struct variable *variables_covering(struct variables *variables, Dwarf_Off unit,
                                          uint64_t address) {
  const struct variable *found = covering_in(variables, unit, address);
  for (unsigned i = 0; !found && (unit = debug_info_unit(variables->info, i)); i++)
    found = covering_in(variables, unit, address);
  return found;
}

/* gfortran gives no addresses to the members in a function that it inlined. They lie in order, each
 * aligned as its elements are. */
static void lay_out_common_block(struct variables *variables, const char *symbol, uint64_t address,
                                 uint64_t size, GArray *found) {
  void *block = symbol ? g_hash_table_lookup(variables->common_blocks, symbol) : NULL;
  g_autoptr(GArray) children = entry_children(variables->dwarf, GPOINTER_TO_SIZE(block));
  uint64_t end = 0;
  FOR_EACH(struct child, child, children) {
    struct variable member = {0, entry_at(variables->dwarf, child->offset), 0, NOT_A_PARAMETER};
    const struct type *type = variable_type(variables, &member);
    uint64_t element = type_element(type)->size;
    uint64_t alignment = CLAMP(element & -element, 1, sizeof(double));
    end = (end + alignment - 1) / alignment * alignment;
    member.address = address + end;
    end += type->size;
    if (member.entry.name) g_array_append_val(found, member);
  }
  if (size - end >= 2 * sizeof(double)) g_array_set_size(found, 0);
}

GArray *variables_within(struct variables *variables, const char *symbol, uint64_t address,
                         uint64_t size) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(struct variable));
  void *key = GSIZE_TO_POINTER(address);
  for (unsigned i = 0;
       !g_hash_table_contains(variables->by_address, key) && debug_info_unit(variables->info, i);
       i++)
    variables_of_unit(variables, debug_info_unit(variables->info, i));
  const GArray *list = g_hash_table_lookup(variables->by_address, key);
  if (!list) {
    lay_out_common_block(variables, symbol, address, size, found);
    return found;
  }
  FOR_EACH(const struct variable, variable, list) {
    if (variable->address - address < size) g_array_append_vals(found, variable, 1);
  }
  g_array_sort(found, compare_addresses);
  return found;
}

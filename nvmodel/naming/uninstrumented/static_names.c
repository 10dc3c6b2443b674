/* Finds the arrays in a symbol's bytes, and declares them as the instrumenter would have. */
#include "nvmodel/naming/uninstrumented/static_names.h"

#include "nvmodel/binary/debug_info/watchdog.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/modules/sources.h"

#include <string.h>

enum { MAX_NESTING = 8, SMALLEST_ARRAY = 32 };

struct symbol_reading {
  struct module *module;
  uint64_t address, size;
  GArray *arrays;
  struct position at;
  enum table_storage storage;
};

static char *declaration_of(const struct type_member *member) {
  const struct type *element = type_element(member->type);
  g_autofree char *length = element != member->type && element->size
                                ? g_strdup_printf("[%lu]", member->type->size / element->size)
                                : g_strdup("");
  return g_strconcat(element->name, g_str_has_suffix(element->name, "*") ? "" : " ", member->name,
                     length, NULL);
}

void add_layout_of_type(struct arrays *arrays, const struct type *type) {
  if (type->kind != TYPE_RECORD || type->is_union || !*type->name ||
      layouts_has(arrays->layouts, type->name, type->size))
    return;
  const GArray *members = type_members(type);
  FOR_EACH(const struct type_member, member, members) {
    g_autofree char *declaration = declaration_of(member);
    layouts_add_member(arrays->layouts, type->name, type->size,
                       (struct layout_member){member->name, declaration,
                                              g_str_has_prefix(type->name, "struct "),
                                              member->offset, member->type->size});
  }
}

static char *member_key(uint64_t address, uint64_t size) {
  return g_strdup_printf("%lx %lx", address, size);
}

static struct array *add_declared(const struct symbol_reading *reading, const char *name,
                                  uint64_t address, uint64_t size) {
  struct array *array = arrays_declared(reading->module->model->arrays, name, "", reading->at,
                                        reading->storage, true);
  struct static_array placed = {address - reading->address, size, array};
  array->declared_size = size;
  g_array_append_val(reading->arrays, placed);
  if (size < reading->size)
    g_hash_table_insert(reading->module->member_arrays, member_key(address, size), array);
  return array;
}

static void add_array(const struct symbol_reading *reading, const char *name, uint64_t address,
                      const struct type *type) {
  const struct type *element = type_element(type);
  struct array *array = add_declared(reading, name, address, type->size);
  arrays_set_element(reading->module->model->arrays, array, element->name, element->size);
  add_layout_of_type(reading->module->model->arrays, element);
  if (type->row_length) array->row_length = type->row_length;
  array->has_declared_shape |= type->row_length != 0;
}

static void add_arrays_in(const struct symbol_reading *reading, const char *name, uint64_t address,
                          const struct type *type, int depth) {
  if (type->kind == TYPE_ARRAY && type->size) add_array(reading, name, address, type);
  if (depth > MAX_NESTING) return;
  const GArray *members = type_members(type);
  FOR_EACH(const struct type_member, member, members) {
    g_autofree char *path = g_strconcat(name, type->is_fortran ? "%" : ".", member->name, NULL);
    add_arrays_in(reading, path, address + member->offset, member->type, depth + 1);
  }
}

struct position position_of_variable(struct module *module, const struct variable *variable) {
  const char *path =
      debug_info_path(module->debug_info, variable->entry.unit, variable->entry.file);
  debug_info_enter(module->debug_info);
  if (!path) return (struct position){0};
  struct position at = {NULL, source_of_debug_info(module, path), variable->entry.line};
  struct entry function = entry_at(module->variables->dwarf, variable->function);
  struct debug_frame frame = {.function = function.name,
                              .symbol = function.symbol,
                              .function_line = function.line,
                              .path = path,
                              .line = at.line};
  if (function.name) at.scope = position_of_frame(module, &frame, 0).scope;
  return at;
}

static void add_variable(struct symbol_reading *reading, const struct variable *variable) {
  const struct entry *entry = &variable->entry;
  if (entry->is_artificial) return;
  bool is_qualified = entry->symbol && g_str_has_prefix(entry->symbol, "_ZN") &&
                      !strstr(entry->symbol, "_GLOBAL__N");
  g_autofree char *name = is_qualified ? symbol_source_name(entry->symbol) : g_strdup(entry->name);
  reading->at = position_of_variable(reading->module, variable);
  /* Two Fortran modules may each have an array of one name. */
  bool is_unique = entry->is_external && !(entry->symbol && strstr(entry->symbol, "_MOD_"));
  reading->storage = is_unique ? STORAGE_GLOBAL : STORAGE_STATIC;
  add_arrays_in(reading, name, variable->address,
                variable_type(reading->module->variables, variable), 0);
}

/* False if DWARF does not know the symbol. */
static bool add_variables(struct symbol_reading *reading) {
  if (!module_debug_info(reading->module)) return false;
  debug_info_enter(reading->module->debug_info);
  g_autoptr(GArray) found = variables_within(reading->module->variables,
                                             module_symbol_at(reading->module, reading->address),
                                             reading->address, reading->size);
  bool has_type = false;
  FOR_EACH(const struct variable, variable, found) {
    has_type |= variable_type(reading->module->variables, variable)->size > 0;
    add_variable(reading, variable);
  }
  watchdog_leave();
  return has_type;
}

/* There are several where the runtime could not read the symbols, and took a section for one. */
static void add_symbols(const struct symbol_reading *reading) {
  const struct symbols *symbols = module_symbols(reading->module);
  if (!symbols) return;
  g_autoptr(GArray) found = symbols_within(symbols, reading->address, reading->size);
  FOR_EACH(const struct symbol, symbol, found) {
    uint64_t size = MIN(symbol->end, reading->address + reading->size) - symbol->begin;
    g_autofree char *name = symbol_source_name(symbol->name);
    if (size >= SMALLEST_ARRAY) add_declared(reading, name, symbol->begin, size);
  }
}

GArray *static_arrays_in(const struct process *process, uint64_t address, uint64_t size) {
  struct symbol_reading reading = {
      .size = size, .arrays = g_array_new(FALSE, FALSE, sizeof(struct static_array))};
  struct module *module = reading.module = process_module_at(process, address, &reading.address);
  if (!module) return reading.arrays;
  if (!module->member_arrays)
    module->member_arrays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *key = member_key(reading.address, reading.size);
  struct static_array member = {0, reading.size, g_hash_table_lookup(module->member_arrays, key)};
  if (member.array) return g_array_append_val(reading.arrays, member);
  if (!add_variables(&reading)) add_symbols(&reading);
  return reading.arrays;
}

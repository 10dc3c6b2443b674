/* Finds the variable in DWARF again, for its place and the type of its elements. */
#include "nvmodel/naming/uninstrumented/found_names.h"

#include "nvmodel/binary/debug_info/watchdog.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/modules/static_scopes.h"
#include "nvmodel/naming/uninstrumented/heap_names.h"
#include "nvmodel/naming/uninstrumented/static_names.h"

#include <string.h>

struct wanted {
  struct module *module;
  uint64_t address;
  const char *name;
  unsigned line;
};

static bool take_from(const GArray *list, struct wanted wanted, struct variable *found) {
  FOR_EACH(const struct variable, variable, list) {
    if (variable->entry.line != wanted.line || !g_str_equal(variable->entry.name, wanted.name))
      continue;
    *found = *variable;
    return true;
  }
  return false;
}

static bool find_variable(struct wanted wanted, struct variable *found, struct position *at) {
  struct module *module = wanted.module;
  g_autoptr(GArray) frames = debug_info_frames(module->debug_info, wanted.address);
  debug_info_enter(module->debug_info);
  for (unsigned i = frames->len; i-- > 0;) {
    const struct debug_frame *frame = &g_array_index(frames, struct debug_frame, i);
    if (!take_from(variables_in_frame(module->variables, frame, wanted.address), wanted, found))
      continue;
    *at = position_of_frame(module, frame, wanted.address);
    if (at->scope) at->scope = at->scope->function;
    if (wanted.line) at->line = wanted.line;
    return true;
  }
  g_autoptr(GArray) fixed = variables_within(
      module->variables, module_symbol_at(module, wanted.address), wanted.address, 1);
  if (!take_from(fixed, wanted, found)) return false;
  *at = position_of_variable(module, found);
  return true;
}

static bool is_librarys(struct module *module, const struct type *record) {
  struct entry entry = entry_at(module->variables->dwarf, record->entry);
  const char *path = debug_info_path(module->debug_info, entry.unit, entry.file);
  debug_info_enter(module->debug_info);
  return record->kind == TYPE_RECORD && path && !g_str_has_prefix(record->name, "struct ") &&
         is_library_header(path);
}

static bool has_one_private_array(struct debug_units *dwarf, const struct type *record) {
  unsigned arrays = 0;
  uint64_t access = 0;
  FOR_EACH(const struct type_member, member, type_members(record)) {
    bool is_array = member->type->kind == TYPE_POINTER || member->type->kind == TYPE_CONTAINER;
    if (!is_array || g_str_has_prefix(member->name, "_vptr")) continue;
    arrays++;
    access = entry_number(dwarf, member->entry, DW_AT_accessibility);
  }
  return arrays == 1 && (access ? access != DW_ACCESS_public
                                : entry_at(dwarf, record->entry).tag == DW_TAG_class_type);
}

/* A library's container, and a class whose one array is private, go by their owner's name. */
static size_t length_of_users_steps(struct module *module, const struct type *root,
                                    const char *steps) {
  for (const char *dot = strchr(steps, '.'); dot; dot = strchr(dot + 1, '.')) {
    g_autofree char *before = g_strndup(steps, (size_t)(dot - steps));
    const struct type *owner = type_along(root, before);
    if (owner->kind != TYPE_RECORD) owner = type_target(owner);
    const struct type *held = type_along(owner, dot);
    bool is_last_array = !strpbrk(dot + 1, ".[") && held->kind != TYPE_ARRAY;
    if (is_librarys(module, owner) ||
        (is_last_array && has_one_private_array(module->variables->dwarf, owner)))
      return (size_t)(dot - steps);
  }
  return strlen(steps);
}

static char *without(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

struct heap_name found_name(const struct process *process, uint32_t name_id) {
  const struct segment_name *entry = process_name(process, name_id);
  struct heap_name found = {.element_type = ""};
  const char *way = entry ? strchr(entry->text, ' ') : NULL;
  if (!way++) return found;
  g_autofree char *name = g_strndup(way, strcspn(way, ".["));
  /* An empty step is to what a reference refers to. */
  g_autofree char *steps = without("\\.(?=[.[]|$)", way + strlen(name));
  struct wanted wanted = {.name = name, .line = (unsigned)g_ascii_strtoull(entry->text, NULL, 10)};
  wanted.module = process_module_at(process, entry->address, &wanted.address);
  struct variable variable;
  if (wanted.module && module_debug_info(wanted.module) &&
      find_variable(wanted, &variable, &found.at)) {
    const struct type *root = variable_type(wanted.module->variables, &variable);
    const struct type *holder = type_along(root, steps);
    heap_name_set_element(&found, process,
                          holder->kind == TYPE_ARRAY ? holder : type_target(holder));
    size_t length = length_of_users_steps(wanted.module, root, steps);
    if (length || !g_str_equal(name, "this")) steps[length] = '\0';
  }
  g_autofree char *whole = g_strconcat(name, steps, NULL);
  /* The C++ library's own members are no names of the user's. */
  found.name = without("^this\\.|\\.(_M_|__)\\w*", whole);
  if (found.at.file) heap_name_spell(&found, found.at.file->path);
  watchdog_leave();
  return found;
}

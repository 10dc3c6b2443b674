/* Asks the source and the code who keeps an allocation. The source sees through more, but may be
 * missing, or changed since; the code is always there, but optimisers lose variables. */
#include "nvmodel/naming/uninstrumented/heap_names.h"

#include "nvmodel/binary/code/callees.h"
#include "nvmodel/binary/debug_info/watchdog.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/naming/uninstrumented/name_from_code.h"
#include "nvmodel/naming/uninstrumented/name_from_source.h"
#include "nvmodel/naming/uninstrumented/static_names.h"

static bool add_frames(struct module *module, uint64_t address, GArray *calls) {
  g_autoptr(GArray) frames = debug_info_frames(module->debug_info, address - 1);
  FOR_EACH(struct debug_frame, frame, frames) {
    struct call call = {module, address, *frame, position_of_frame(module, frame, address - 1),
                        frame + 1 != end_of_array(frames, sizeof *frame)};
    g_array_append_val(calls, call);
  }
  return frames->len;
}

/* A function that ended in a jump has left the stack, and is put back. False where DWARF ends. */
static bool add_calls(const struct process *process, uint64_t address, GArray *calls) {
  struct module *module = process_module_at(process, address, &address);
  if (!module || !module_debug_info(module)) return false;
  const struct call *inner = calls->len ? &g_array_index(calls, struct call, calls->len - 1) : NULL;
  uint64_t jump = inner && inner->module == module
                      ? tail_call_between(module_constants(module), address, inner->address)
                      : 0;
  if (jump) add_frames(module, jump, calls);
  return add_frames(module, address, calls);
}

static enum source_state worst_source(const struct call *calls, unsigned last) {
  enum source_state worst = SOURCE_AS_COMPILED;
  for (unsigned i = 0; i <= last; i++) {
    if (!calls[i].at.scope || !calls[i].frame.path) continue;
    enum source_state state =
        debug_info_source_state(calls[i].module->debug_info, calls[i].frame.path);
    worst = MAX(worst, state);
  }
  return worst;
}

static struct inferred_name infer_name(const struct call *calls, unsigned count) {
  struct inferred_name by_source = name_from_source(calls, count);
  enum source_state state = worst_source(calls, by_source.owner);
  bool is_stale = state != SOURCE_AS_COMPILED;
  if (by_source.name && !is_stale) return by_source;
  struct inferred_name by_code = name_from_code(calls, count);
  /* A copy has a new date too, so what both say is taken in the source's fuller form. */
  bool agree = state == SOURCE_NEWER && by_source.name && by_code.name &&
               g_str_has_suffix(by_source.name, by_code.name);
  bool is_wrappers = !by_source.name && !is_stale && by_code.owner < by_source.owner;
  if (agree || is_wrappers) {
    g_free(by_code.name);
    return by_source;
  }
  g_free(by_source.name);
  return by_code;
}

void heap_name_spell(struct heap_name *found, const char *source_path) {
  if (!found->name || language_of_path(source_path) < LANGUAGE_FORTRAN) return;
  g_autofree char *old = g_strdelimit(found->name, ".", '%');
  GString *text = g_string_new(old);
  g_string_replace(text, "[]", "(:)", 0);
  found->name = g_string_free(text, FALSE);
}

void heap_name_set_element(struct heap_name *found, const struct process *process,
                           const struct type *type) {
  const struct type *element = type_element(type);
  found->element_type = nouns_intern(process->model->nouns, element->name);
  found->element_size = element->size;
  add_layout_of_type(process->model->arrays, element);
}

static struct heap_name name_from(const struct process *process, const struct call *calls,
                                  unsigned count) {
  struct inferred_name inferred = infer_name(calls, count);
  while (inferred.statement + 1 < count && !calls[inferred.statement].at.scope)
    inferred.owner = ++inferred.statement;
  struct heap_name found = {inferred.name, calls[inferred.statement].at, "", 0, 0};
  if (inferred.name && inferred.line) found.at.line = inferred.line;
  if (calls[inferred.owner].at.scope) found.at.scope = calls[inferred.owner].at.scope;
  heap_name_spell(&found, calls[inferred.owner].frame.path);
  if (inferred.element) heap_name_set_element(&found, process, inferred.element);
  return found;
}

struct heap_name uninstrumented_heap_name(const struct process *process,
                                          const struct node *origin) {
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct call));
  struct heap_name found = {.element_type = ""};
  for (const struct node *node = origin; node && node->address; node = node->parent)
    if (!add_calls(process, node->address, calls) && calls->len) break;
  if (calls->len) found = name_from(process, (const void *)calls->data, calls->len);
  watchdog_leave();
  return found;
}

char *uninstrumented_heap_label(const struct process *process, const struct node *origin,
                                struct position at) {
  if (at.file && at.line)
    return g_strdup_printf("(allocated at %s:%u)", file_name(at.file->path), at.line);
  uint64_t address = 0;
  struct module *module = process_module_at(process, origin->address, &address);
  if (!module) return g_strdup("(allocated in other code)");
  g_autofree char *name = module_name_at(module, address - 1);
  return g_strdup_printf("(allocated in %s at 0x%lx)", name ? name : file_name(module->path),
                         address);
}

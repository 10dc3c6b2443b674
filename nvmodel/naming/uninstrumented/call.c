/* Keeps the sources, scopes and code of a binary, since many contexts share their calls. */
#include "nvmodel/naming/uninstrumented/call.h"

#include "nvmodel/binary/code/constants.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/source/text.h"

struct plain_binary *plain_binary_new(const struct module *module, struct debug_info *info) {
  struct plain_binary *binary = g_new(struct plain_binary, 1);
  *binary = (struct plain_binary){
      module,
      info,
      info ? variables_new(info) : NULL,
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tokens_free),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      NULL,
      NULL};
  return binary;
}

void plain_binary_free(struct plain_binary *binary) {
  if (!binary) return;
  variables_free(binary->variables);
  g_hash_table_unref(binary->tokens);
  g_hash_table_unref(binary->scopes);
  g_hash_table_unref(binary->members);
  constants_free(binary->constants);
  machine_code_free(binary->code);
  g_free(binary);
}

struct machine_code *plain_binary_code(struct plain_binary *binary) {
  if (!binary->code) binary->code = machine_code_new(binary->module->file);
  return binary->code;
}

struct constants *plain_binary_constants(struct plain_binary *binary) {
  if (!binary->constants) binary->constants = constants_new(plain_binary_code(binary));
  return binary->constants;
}

const char *plain_binary_host(const struct plain_binary *binary, const struct debug_frame *frame,
                              const char *symbol) {
  g_autoptr(GArray) children = entry_children(binary->variables->dwarf, frame->unit);
  FOR_EACH(struct child, child, children) {
    if (child->tag != DW_TAG_subprogram) continue;
    struct entry function = entry_at(binary->variables->dwarf, child->offset);
    if (g_strcmp0(function.is_main_program ? "MAIN__" : function.symbol, symbol) == 0)
      return function.name;
  }
  return NULL;
}

const struct tokens *call_tokens(const struct call *call) {
  const char *path = call->frame.path;
  void *tokens = NULL;
  if (!path || g_hash_table_lookup_extended(call->binary->tokens, path, NULL, &tokens))
    return tokens;
  g_autofree char *text = source_text_read(path);
  if (text) tokens = tokens_new(text, language_of_path(path));
  g_hash_table_insert(call->binary->tokens, g_strdup(path), tokens);
  return tokens;
}

const GArray *call_variables(const struct call *call) {
  g_autofree char *key = g_strdup_printf("%lx %lx", call->frame.entry, call->address);
  GArray *list = g_hash_table_lookup(call->binary->scopes, key);
  if (list) return list;
  debug_info_touch(call->binary->info);
  list = variables_in_frame(call->binary->variables, &call->frame, call->address - 1);
  g_hash_table_insert(call->binary->scopes, g_steal_pointer(&key), list);
  return list;
}

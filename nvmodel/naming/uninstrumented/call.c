/* Keeps the tokens of a module's sources, since many contexts share their calls. */
#include "nvmodel/naming/uninstrumented/call.h"

#include "nvmodel/source/text.h"

const struct tokens *call_tokens(const struct call *call) {
  struct module *module = call->module;
  const char *path = call->frame.path;
  void *tokens = NULL;
  if (!module->tokens)
    module->tokens =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tokens_free);
  if (!path || g_hash_table_lookup_extended(module->tokens, path, NULL, &tokens)) return tokens;
  g_autofree char *text = source_text_read(path);
  if (text) tokens = tokens_new(text, language_of_path(path));
  g_hash_table_insert(module->tokens, g_strdup(path), tokens);
  return tokens;
}

const GArray *call_variables(const struct call *call) {
  return variables_in_frame(call->module->variables, &call->frame, call->address - 1);
}

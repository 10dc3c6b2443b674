/* Reads sources for the profile to keep. A binary can name any path, and profiles get passed on, so
 * only what looks like a source is read. */
#include "nvmodel/modules/source_text.h"

#include "nvmodel/source/text.h"

#include <string.h>

/* Debug information may reach a file by another path than the tables, which know more of it. */
static bool tables_miss(const struct module *module, const char *path) {
  const GPtrArray *namesakes = g_hash_table_lookup(module->files, file_name(path));
  for (unsigned i = 0; namesakes && i < namesakes->len; i++)
    if (!((const struct source_file *)namesakes->pdata[i])->text) return true;
  return false;
}

struct source_file *source_of_plain_code(struct model *model, const struct module *module,
                                         struct debug_info *info, const char *path) {
  struct source_file *file = nouns_file(model->nouns, path, 0);
  if (file->was_sought || tables_miss(module, path)) return file;
  file->was_sought = true;
  file->origin = file->path;
  enum source_state state = debug_info_source_state(info, path);
  if (state == SOURCE_AS_COMPILED) file->text = source_text_read(path);
  if (state == SOURCE_AS_COMPILED || g_hash_table_contains(module->files, file_name(path)))
    return file;
  notes_add(model->notes, NOTE_SOURCE_CHANGED,
            state == SOURCE_NEWER
                ? "%s is newer than %s and may have changed, so its text is left out; build again."
                : "%s has changed since %s was built, so its text is left out; build again.",
            path, file_name(module->path));
  return file;
}

/* Finds sources by their hashes. A tree may have moved, or a prefix map may hide its place, so each
 * end of the compiled path is also tried in the folders where the tree is likely to be. */
#include "nvmodel/modules/sources.h"

#include "format/table.h"
#include "nvmodel/source/text.h"

#include <string.h>

static uint64_t hash_of(const char *text, size_t size) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  uint64_t digest[4];
  size_t digest_size = sizeof digest;
  g_checksum_update(checksum, (const guchar *)text, (gssize)size);
  g_checksum_get_digest(checksum, (guint8 *)digest, &digest_size);
  return GUINT64_FROM_LE(digest[0]) | 1;
}

struct search {
  struct nouns *nouns;
  struct source_file *file; /* has no text until it is found */
  const char *path;
  uint64_t hash;
};

static void try_file(const struct search *search, const char *path) {
  size_t size = 0;
  g_autofree char *text = source_read(path, &size);
  if (!text || hash_of(text, size) != search->hash) return;
  /* Compilers take a NUL for white space. */
  for (size_t i = 0; i < size; i++)
    if (!text[i]) text[i] = ' ';
  search->file->text = g_steal_pointer(&text);
  search->file->origin = nouns_intern(search->nouns, path);
}

static void search_in(const struct search *search, const char *folder) {
  for (const char *end = search->path; end && !search->file->text; end = strchr(end + 1, '/')) {
    g_autofree char *candidate = g_build_filename(folder, end, NULL);
    try_file(search, candidate);
  }
}

static void search_upwards(const struct search *search, const char *start) {
  g_autofree char *folder = g_canonicalize_filename(start, NULL);
  for (char *slash; !search->file->text && (slash = strrchr(folder, '/')); *slash = '\0')
    search_in(search, folder);
}

static bool find_text(const struct search *search, const char *binary) {
  if (!*search->path) return false;
  try_file(search, search->path);
  const char *list = g_getenv("PARLANCE_SOURCE_PATH");
  g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", 0);
  for (char **folder = folders; *folder; folder++) search_in(search, *folder);
  g_autofree char *beside_binary = g_path_get_dirname(binary);
  search_upwards(search, beside_binary);
  search_upwards(search, ".");
  return search->file->text;
}

struct source_file *source_of_table(struct model *model, const struct unit_table *table,
                                    const struct table_file *entry, const char *binary) {
  const char *name = table_text(table, entry->path);
  struct source_file *file = nouns_file(model->nouns, name, entry->source_hash);
  if (file->was_sought) return file;
  file->was_sought = true;
  if (entry->source_hash == TABLE_SOURCE_UNREADABLE) return file;
  g_autofree char *path = g_build_filename(table_text(table, entry->folder), name, NULL);
  if (g_str_equal(name, "<stdin>"))
    notes_add(model->notes, NOTE_SOURCE_CHANGED,
              "A source was compiled from standard input, so its text is left out; compile it "
              "from a file.");
  else if (!find_text(&(struct search){model->nouns, file, path, entry->source_hash}, binary))
    notes_add(model->notes, NOTE_SOURCE_CHANGED,
              "%s has changed or gone since it was compiled, so its text is left out; build "
              "again, or set PARLANCE_SOURCE_PATH to the folder of the compiled version.",
              file->shown_path);
  return file;
}

/* Debug information may reach a file by another path than the tables, which know more of it. */
static bool tables_miss(const GPtrArray *namesakes) {
  for (unsigned i = 0; namesakes && i < namesakes->len; i++)
    if (!((const struct source_file *)namesakes->pdata[i])->text) return true;
  return false;
}

struct source_file *source_of_debug_info(const struct module *module, const char *path) {
  struct source_file *file = nouns_file(module->model->nouns, path, 0);
  const GPtrArray *namesakes = g_hash_table_lookup(module->files, file_name(path));
  if (file->was_sought || tables_miss(namesakes)) return file;
  file->was_sought = true;
  file->origin = file->path;
  enum source_state state = debug_info_source_state(module->debug_info, path);
  if (state == SOURCE_AS_COMPILED) file->text = source_text_read(path);
  if (state == SOURCE_AS_COMPILED || namesakes) return file;
  notes_add(module->model->notes, NOTE_SOURCE_CHANGED,
            state == SOURCE_NEWER
                ? "%s is newer than %s and may have changed, so its text is left out; build again."
                : "%s has changed since %s was built, so its text is left out; build again.",
            path, file_name(module->path));
  return file;
}

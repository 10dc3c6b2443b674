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

struct finding {
  uint64_t hash;
  char *path, *text; /* NULL until it is found */
};

static void try_file(struct finding *finding, const char *path) {
  size_t size = 0;
  g_autofree char *text = source_read(path, &size);
  if (!text || hash_of(text, size) != finding->hash) return;
  /* Compilers take a NUL for white space. */
  for (size_t i = 0; i < size; i++)
    if (!text[i]) text[i] = ' ';
  finding->text = g_steal_pointer(&text);
  finding->path = g_strdup(path);
}

static void search_in(struct finding *finding, const char *folder, const char *path) {
  for (const char *end = path; end && !finding->text; end = strchr(end + 1, '/')) {
    g_autofree char *candidate = g_build_filename(folder, end, NULL);
    try_file(finding, candidate);
  }
}

static void search_upwards(struct finding *finding, const char *start, const char *path) {
  g_autofree char *folder = g_canonicalize_filename(start, NULL);
  for (char *slash; !finding->text && (slash = strrchr(folder, '/')); *slash = '\0')
    search_in(finding, folder, path);
}

static bool search(struct nouns *nouns, struct source_file *file, struct source_trace trace) {
  g_autofree char *path = g_build_filename(trace.folder, trace.path, NULL);
  if (!*path) return false;
  struct finding finding = {trace.hash, NULL, NULL};
  try_file(&finding, path);
  const char *list = g_getenv("PARLANCE_SOURCE_PATH");
  g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", 0);
  for (char **folder = folders; *folder; folder++) search_in(&finding, *folder, path);
  g_autofree char *beside_binary = g_path_get_dirname(trace.binary);
  search_upwards(&finding, beside_binary, path);
  search_upwards(&finding, ".", path);
  if (!finding.text) return false;
  file->text = finding.text;
  file->origin = nouns_intern(nouns, finding.path);
  g_free(finding.path);
  return true;
}

struct source_file *source_of_table(struct model *model, struct source_trace trace) {
  struct source_file *file = nouns_file(model->nouns, trace.path, trace.hash);
  if (file->was_sought) return file;
  file->was_sought = true;
  if (trace.hash == TABLE_SOURCE_UNREADABLE) return file;
  if (g_str_equal(trace.path, "<stdin>"))
    notes_add(model->notes, NOTE_SOURCE_CHANGED,
              "A source was compiled from standard input, so its text is left out; compile it "
              "from a file.");
  else if (!search(model->nouns, file, trace))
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

/* Knows a binary by its path and build id, and notices one that has changed since it ran. */
#include "nvmodel/modules/module.h"

#include "format/copies.h"

#include <string.h>
#include <sys/stat.h>

static void free_binary(void *value) {
  struct binary *binary = value;
  places_free(binary->places);
  module_free(binary->module);
  g_free(binary);
}

GHashTable *binaries_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_binary);
}

void binary_note_changed(struct notes *notes, const struct module *module) {
  notes_add(notes, NOTE_BINARY_CHANGED,
            "%s %s, so some of its costs have no names; keep it as it was built until the profile "
            "is written.",
            module->path,
            module->is_gone ? "is gone or unreadable"
            : module->file  ? "lacks the tables of the code that ran"
                            : "has changed since it was started");
}

/* Where there is no build id to compare. Older runtimes leave no stamp. */
static bool has_other_stamp(const char *path, const struct segment_module *entry) {
  struct segment_stamp stamp;
  struct stat status;
  memcpy(&stamp, entry->build_id, sizeof stamp);
  return !entry->build_id_size && stamp.size && stat(path, &status) == 0 &&
         (status.st_size != stamp.size || status.st_mtim.tv_sec != stamp.seconds ||
          status.st_mtim.tv_nsec != stamp.nanoseconds);
}

static char *expected_id(const char *path, const struct segment_module *entry) {
  return has_other_stamp(path, entry) ? g_strdup("of no file")
                                      : build_id_text(entry->build_id, entry->build_id_size);
}

static bool is_as_it_ran(const char *path, const struct segment_module *entry) {
  const char *why;
  struct elf_file *file = elf_file_open(path, &why);
  if (!file) return false;
  g_autofree char *present = elf_file_build_id(file), *expected = expected_id(path, entry);
  elf_file_close(file);
  return g_str_has_prefix(present, expected);
}

/* The original is better, since its separate debug information lies beside it. */
char *binary_as_it_ran(const char *folder, const struct segment_module *entry) {
  char name[COPY_NAME_SIZE];
  copy_name(entry, name);
  g_autofree char *copy = g_build_filename(folder, name, NULL);
  g_autofree char *remote_copy = g_build_filename(folder, SEGMENT_FALLBACK_LINK, name, NULL);
  const char *paths[] = {entry->path, copy, remote_copy};
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
    if (is_as_it_ran(paths[i], entry)) return g_strdup(paths[i]);
  return NULL;
}

struct binary *binaries_load(struct model *model, GHashTable *binaries,
                             const struct segment_module *entry, const GArray *units) {
  g_autofree char *identity = build_id_text(entry->build_id, sizeof entry->build_id);
  g_autofree char *key = g_strconcat(identity, " ", entry->path, NULL);
  struct binary *binary = g_hash_table_lookup(binaries, key);
  if (binary) return binary;
  g_autofree char *found = binary_as_it_ran(model->segment_folder, entry);
  const char *path = found ? found : entry->path;
  g_autofree char *build_id = expected_id(path, entry);
  binary = g_new(struct binary, 1);
  binary->module = module_load(model, path, build_id, units);
  g_free(binary->module->path);
  binary->module->path = g_strdup(entry->path);
  if (!binary->module->file && !binary->module->is_gone)
    binary_note_changed(model->notes, binary->module);
  binary->places = places_new(model, binary->module);
  g_hash_table_insert(binaries, g_steal_pointer(&key), binary);
  return binary;
}

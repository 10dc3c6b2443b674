/* Knows a binary by its path and build id, and notices one that has changed since it ran. */
#include "nvmodel/attribution/binaries.h"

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
static bool has_other_stamp(const struct segment_module *entry) {
  struct segment_stamp stamp;
  struct stat status;
  memcpy(&stamp, entry->build_id, sizeof stamp);
  return !entry->build_id_size && stamp.size && stat(entry->path, &status) == 0 &&
         (status.st_size != stamp.size || status.st_mtim.tv_sec != stamp.seconds ||
          status.st_mtim.tv_nsec != stamp.nanoseconds);
}

struct binary *binaries_load(struct model *model, GHashTable *binaries,
                             const struct segment_module *entry, const GArray *units) {
  g_autofree char *build_id = has_other_stamp(entry)
                                  ? g_strdup("of no file")
                                  : build_id_text(entry->build_id, entry->build_id_size);
  g_autofree char *key = g_strconcat(build_id, " ", entry->path, NULL);
  struct binary *binary = g_hash_table_lookup(binaries, key);
  if (binary) return binary;
  binary = g_new(struct binary, 1);
  binary->module = module_load(model, entry->path, build_id, units);
  if (!binary->module->file && !binary->module->is_gone)
    binary_note_changed(model->notes, binary->module);
  binary->places = places_new(model, binary->module);
  g_hash_table_insert(binaries, g_steal_pointer(&key), binary);
  return binary;
}

/* The binaries of a run, each read once, however many processes loaded it. */
#ifndef PARLANCE_NVMODEL_MODULES_MODULE_H
#define PARLANCE_NVMODEL_MODULES_MODULE_H

#include "nvmodel/modules/place.h"
#include "nvmodel/segments/segment_file.h"

struct binary {
  struct module *module;
  struct places *places;
};

/* Release it with g_hash_table_unref(). */
GHashTable *binaries_new(void);
/* `units` are those that ran in the process. */
struct binary *binaries_load(struct model *model, GHashTable *binaries,
                             const struct segment_module *entry, const GArray *units);

/* The path of the file if it is unchanged, or else of its copy among the segments in FOLDER, or
 * else NULL. For g_free. */
char *binary_as_it_ran(const char *folder, const struct segment_module *entry);

/* Tells the reader that the file is not the one that ran. */
void binary_note_changed(struct notes *notes, const struct module *module);

#endif

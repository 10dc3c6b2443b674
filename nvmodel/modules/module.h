/* An executable or library of the run, read once, however many processes loaded it. */
#ifndef PARLANCE_NVMODEL_MODULES_MODULE_H
#define PARLANCE_NVMODEL_MODULES_MODULE_H

#include "format/segment.h"
#include "nvmodel/binary/code/constants.h"
#include "nvmodel/binary/debug_info/variables.h"
#include "nvmodel/binary/elf/symbols.h"
#include "nvmodel/modules/unit.h"

struct module {
  struct model *model;
  char *path;
  struct elf_file *file; /* NULL if it is gone, or is not the one that ran */
  bool is_gone;
  GBytes *tables;
  GHashTable *units;     /* by unit id */
  GHashTable *files;     /* file name to the GPtrArray of its units' source files of that name */
  GHashTable *functions; /* by name; NULL where several have it */
  GHashTable *calls;     /* from each function that has probes to a GPtrArray of its calls' slots */
  const char *unit_left_alone; /* one that was left alone, if any was */

  /* Read when the functions below first ask for them. */
  struct symbols *symbols;
  GHashTable *dynamic_symbols;
  bool has_read_debug_info;
  struct debug_info *debug_info;
  struct variables *variables; /* with `debug_info` */
  struct machine_code *code;
  struct constants *constants;

  /* What its users have worked out, since the ranks of a job ask the same. NULL until then. */
  GHashTable *places;        /* struct place, by address */
  GHashTable *tokens;        /* of its sources, by path */
  GHashTable *member_arrays; /* those that are less than a whole symbol, by address and size */
};

/* Release it with g_hash_table_unref(). */
GHashTable *modules_new(void);
/* `units` are those that ran in the process. */
struct module *modules_load(struct model *model, GHashTable *modules,
                            const struct segment_module *entry, const GArray *units);
/* Tells the reader that the file is not the one that ran. */
void module_note_changed(const struct module *module);

static inline bool module_has_probes(const struct module *module) {
  return g_hash_table_size(module->units);
}

/* These return NULL if there is none. */
const struct symbols *module_symbols(struct module *module);
const char *module_symbol_at(struct module *module, uint64_t address);
/* What the source calls that symbol, for the caller to free. */
char *module_name_at(struct module *module, uint64_t address);
struct debug_info *module_debug_info(struct module *module);
/* Whether the loader knows it to define or to need such a symbol. */
bool module_has_symbol(struct module *module, const char *name, enum symbol_trait trait);
/* The module must have its file. */
struct machine_code *module_code(struct module *module);
struct constants *module_constants(struct module *module);

#endif

/* An executable or library, with its static tables bound to the nouns of the run. */
#ifndef PARLANCE_NVMODEL_MODULES_UNIT_H
#define PARLANCE_NVMODEL_MODULES_UNIT_H

#include "nvmodel/binary/elf/elf_file.h"
#include "nvmodel/binary/elf/unit_table.h"
#include "nvmodel/model/model.h"

/* All that one slot stands for. */
struct slot {
  const struct unit *unit;
  GSList *sites;    /* const struct table_site */
  GSList *entered;  /* const struct table_scope: those whose entries it counts */
  GSList *iterated; /* const struct table_scope */
  const struct table_call *call;
  struct array *declared;
};

/* The arrays are parallel to the table's parts. */
struct unit {
  struct unit_table table;
  struct source_file **files;
  struct noun **scopes;
  struct array **arrays;
  struct slot *slots;
};

struct module {
  char *path;
  struct elf_file *file; /* NULL if it is gone, or is not the one that ran */
  bool is_gone;
  GBytes *tables;
  GHashTable *units;      /* by unit id */
  GHashTable *files;      /* file name to the GPtrArray of its units' source files of that name */
  GHashTable *functions;  /* by name; NULL where several have it */
  const char *plain_unit; /* one that was left alone, if any was */
  GHashTable *dynamic_symbols;
  GHashTable *resolved; /* struct links, by the list of modules that it heads */
};

enum symbol_trait { SYMBOL_IS_FUNCTION = 1, SYMBOL_IS_DATA = 2, SYMBOL_IS_IMPORTED = 4 };

/* `build_id` is that of the binary that ran; empty if unknown. */
struct module *module_load(struct model *model, const char *path, const char *build_id,
                           const GArray *units_that_ran);
void module_free(struct module *module);
/* A source without probes that is linked in beside those that have some, as far as the symbols
 * show; NULL if there is none. Nothing need call it, since it may register itself. */
const char *module_plain_source(const struct module *module);
/* Whether the loader knows it to define or to need such a symbol. */
bool module_has_symbol(struct module *module, const char *name, enum symbol_trait trait);

/* Takes indices into the unit's table. */
struct position unit_position(const struct unit *unit, uint32_t scope, uint32_t file,
                              uint32_t line);

#endif

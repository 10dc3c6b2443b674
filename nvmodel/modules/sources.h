/* The run's source files, with their texts where those are still as they were compiled. */
#ifndef PARLANCE_NVMODEL_MODULES_SOURCES_H
#define PARLANCE_NVMODEL_MODULES_SOURCES_H

#include "nvmodel/modules/module.h"

/* The run's file for one of a static table, which is in the file `binary`. It has its text only if
 * that is still as it was compiled, and else a note says so. */
struct source_file *source_of_table(struct model *model, const struct unit_table *table,
                                    const struct table_file *entry, const char *binary);
/* The run's file for a path in the module's debug information, with its text, or else with a note
 * that it may have changed. */
struct source_file *source_of_debug_info(const struct module *module, const char *path);

#endif

/* The run's source files, with their texts where those are still as they were compiled. */
#ifndef PARLANCE_NVMODEL_MODULES_SOURCES_H
#define PARLANCE_NVMODEL_MODULES_SOURCES_H

#include "nvmodel/modules/module.h"

/* What a static table knows of a source, and the binary that has the table. */
struct source_trace {
  const char *folder; /* in which a relative `path` starts */
  const char *path;
  uint64_t hash;
  const char *binary;
};

/* The run's file for the trace. It has its text only if that is still as it was compiled, and else
 * a note says so. */
struct source_file *source_of_table(struct model *model, struct source_trace trace);
/* The run's file for a path in the module's debug information, with its text, or else with a note
 * that it may have changed. */
struct source_file *source_of_debug_info(const struct module *module, const char *path);

#endif

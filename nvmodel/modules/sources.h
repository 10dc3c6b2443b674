/* The run's source files, with their texts where those are still as they were compiled. */
#ifndef PARLANCE_NVMODEL_MODULES_SOURCES_H
#define PARLANCE_NVMODEL_MODULES_SOURCES_H

#include "nvmodel/model/model.h"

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

#endif

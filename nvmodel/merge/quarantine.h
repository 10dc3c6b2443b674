/* Keeps damaged DWARF, which may crash or hold up its reader, from costing more than its names. */
#ifndef PARLANCE_NVMODEL_MERGE_QUARANTINE_H
#define PARLANCE_NVMODEL_MERGE_QUARANTINE_H

#include "nvmodel/merge/merge.h"

/* As merge_segments(), but in a child process. If that dies, it is repeated without
 * the DWARF that was read last. */
bool merge_in_quarantine(const char *segment_folder, const struct run_facts *facts,
                         const char *profile_path, const struct merge_progress *progress,
                         char **error);

#endif

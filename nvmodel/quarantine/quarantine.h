/* Keeps damaged DWARF, on which libdwarf may crash or loop, from costing more than its names. */
#ifndef PARLANCE_NVMODEL_QUARANTINE_QUARANTINE_H
#define PARLANCE_NVMODEL_QUARANTINE_QUARANTINE_H

#include "nvmodel/merge/merge.h"

/* As merge_segments_with_progress(), but in a child process. If that dies, it is repeated without
 * the DWARF that was read last. */
bool merge_in_quarantine(const char *segment_folder, const struct run_facts *facts,
                         const char *profile_path, const struct merge_progress *progress,
                         char **error);

/* For readers of DWARF. Between entering and leaving, a few seconds without another entry count as
 * an endless loop. */
void quarantine_enter(const char *binary);
void quarantine_leave(void);
bool quarantine_bars(const char *binary);
/* Names the unfinished file to remove if the child dies. */
void quarantine_watch_file(const char *path);

#endif

/* The threads that libraries start for themselves, whose sleep is none of the program's time. */
#ifndef PARLANCE_NVMODEL_MERGE_LIBRARY_THREADS_H
#define PARLANCE_NVMODEL_MERGE_LIBRARY_THREADS_H

#include "nvmodel/process/process.h"

/* Takes the helpers that did no work out of the process's segment, and the sleep of those that did
 * some. */
void library_threads_trim(const struct process *process, struct segment_file *segment,
                          uint64_t end_time);

#endif

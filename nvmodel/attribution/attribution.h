/* Turns the records of a process into costs of nouns. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_ATTRIBUTION_H
#define PARLANCE_NVMODEL_ATTRIBUTION_ATTRIBUTION_H

#include "nvmodel/attribution/thread_work.h"

/* Names the process's memory, and adds the counts of all its threads. */
struct attribution *attribution_new(const struct process *process, uint64_t end_time);
/* The next thread with all its costs, which last until the next call. NULL after the last. */
const struct thread_work *attribution_next_thread(struct attribution *attribution);
/* After the last thread: gives the arrays their sizes. */
void attribution_finish(struct attribution *attribution);
void attribution_free(struct attribution *attribution);

#endif

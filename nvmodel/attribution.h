/* Turns the records of a process into costs of nouns. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_H
#define PARLANCE_NVMODEL_ATTRIBUTION_H

#include "nvmodel/costs.h"
#include "nvmodel/process.h"

/* Gets each thread once. The seconds of its costs add up to `seconds`. */
typedef void thread_receiver(void *receiver, const struct segment_thread *thread, double seconds,
                             const struct costs *costs);

/* `end_time` closes the threads that were still running. */
void attribute_process(const struct process *process, uint64_t end_time, thread_receiver *receive,
                       void *receiver);

#endif

/* Turns the records of a process into costs of nouns. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_ATTRIBUTION_H
#define PARLANCE_NVMODEL_ATTRIBUTION_ATTRIBUTION_H

#include "nvmodel/attribution/activity.h"
#include "nvmodel/model/costs.h"
#include "nvmodel/process/process.h"

struct thread_result {
  const struct segment_thread *entry;
  double seconds; /* those of its costs add up to this */
  const struct costs *costs;
  const struct activity *activity;
};

/* Gets each thread once. */
typedef void thread_receiver(void *receiver, const struct thread_result *thread);

/* `end_time` closes the threads that were still running. */
void attribute_process(const struct process *process, uint64_t end_time, thread_receiver *receive,
                       void *receiver);

#endif

/* Passes over some samples, so that the attacher's work does not grow with the number of threads.
 * Where all processors are busy, that work holds up a whole team. */
#ifndef PARLANCE_ATTACH_TASKS_THINNING_H
#define PARLANCE_ATTACH_TASKS_THINNING_H

#include "attach/tasks/tasks.h"

/* Before each round. The last one keeps every sample, so that no thread's time is left over. */
void thinning_begin_round(bool is_last);
/* As perf_sample_take(). The sample also stands for the `skipped` ones before it. */
bool thinning_take(struct task *task, int ring, uint64_t *words, size_t count,
                   struct perf_sample *sample, unsigned *skipped);

#endif

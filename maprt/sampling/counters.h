/* Samples the events of `--event`. These are for the calling thread, which is in the runtime. */
#ifndef PARLANCE_MAPRT_SAMPLING_COUNTERS_H
#define PARLANCE_MAPRT_SAMPLING_COUNTERS_H

#include "maprt/thread/thread.h"

void counters_start(struct thread *thread);
void counters_stop(struct thread *thread);
/* For the signal that follows each sample. */
void counters_collect(struct thread *thread, const ucontext_t *machine);

#endif

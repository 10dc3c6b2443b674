/* Samples each thread on its own CPU time, which interrupts no blocking call. */
#ifndef PARLANCE_MAPRT_SAMPLING_SAMPLER_H
#define PARLANCE_MAPRT_SAMPLING_SAMPLER_H

#include "maprt/thread/thread.h"

/* `on_sample` runs in the handler, after each sample that was taken outside the runtime. */
void sampler_begin(void (*on_sample)(void));
/* Both are for the calling thread. */
void sampler_start(struct thread *thread);
void sampler_stop(struct thread *thread);
/* For any thread. */
void sampler_silence(const struct thread *thread);

#endif

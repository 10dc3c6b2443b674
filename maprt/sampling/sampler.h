/* Samples each thread on its own CPU time, which interrupts no blocking call. */
#ifndef PARLANCE_MAPRT_SAMPLING_SAMPLER_H
#define PARLANCE_MAPRT_SAMPLING_SAMPLER_H

#include "maprt/sampling/state.h"

void sampler_begin(void);
/* Both are for the calling thread. */
void sampler_start(struct thread *thread);
void sampler_stop(struct thread *thread);
/* For any thread. */
void sampler_silence(const struct thread *thread);

#endif

/* Says what a sampled thread was doing, and records it. */
#ifndef PARLANCE_MAPRT_SAMPLING_SAMPLES_H
#define PARLANCE_MAPRT_SAMPLING_SAMPLES_H

#include "maprt/sampling/sampler.h"

enum sample_target { IN_PROGRAM, IN_PROBE, IN_RUNTIME };

/* `time` is what the sample stands for, and `faults` the kernel's count for the thread. Only a
 * sample in the program is recorded. */
enum sample_target sample_record(struct thread *thread, const ucontext_t *machine, uint64_t time,
                                 uint64_t faults);

#endif

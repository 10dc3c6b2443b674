/* Samples each thread on its own CPU time, which interrupts no blocking call. */
#ifndef PARLANCE_MAPRT_SAMPLER_H
#define PARLANCE_MAPRT_SAMPLER_H

#include "maprt/thread.h"

#include <signal.h>

/* Programs take real-time signals from the lowest up, and tools the highest few. */
enum { SAMPLER_SIGNAL = 59 };

/* `on_sample` runs in the handler, after each sample that was taken outside the runtime. */
void sampler_begin(void (*on_sample)(void));
/* Both are for the calling thread. */
void sampler_start(struct thread *thread);
void sampler_stop(struct thread *thread);

bool sampler_owns(int signal);
/* Stands in for `sigaction`: the program's action gets the signals that are not the timers'. */
void sampler_share_signal(const struct sigaction *action, struct sigaction *old);

#endif

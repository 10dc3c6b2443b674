/* The signal that the sampler's timers raise. It is the one that glibc keeps for cancelling
 * threads, which a program can neither handle, block nor wait for, so all of its own are free. */
#ifndef PARLANCE_MAPRT_SAMPLING_TIMER_SIGNAL_H
#define PARLANCE_MAPRT_SAMPLING_TIMER_SIGNAL_H

#include <stdbool.h>
#include <ucontext.h>

enum { TIMER_SIGNAL = 32 };
#define TIMER_SIGNAL_BIT (1UL << (TIMER_SIGNAL - 1))

/* It runs in the handler, with all signals blocked, for a timer's signal or for one of perf's. It
 * returns whether the process is to stop where it was interrupted. */
typedef bool sample_handler(const ucontext_t *machine, bool is_timers);

bool timer_signal_install(sample_handler *handler);
/* After a call in which glibc may have installed its own handler, which still gets its signals. */
void timer_signal_reclaim(void);

#endif

/* Stops the process for `--then stop`. Whoever sends the orders knows the condition; the runtime
 * only knows when to ask. Its callers have entered the runtime. */
#ifndef PARLANCE_MAPRT_STEERING_BREAKPOINTS_H
#define PARLANCE_MAPRT_STEERING_BREAKPOINTS_H

#include "format/control.h"
#include "maprt/thread/thread.h"

/* `signal` leads to breakpoints_at_fault(). */
void breakpoints_begin(int signal);
/* The tables must be locked. */
void breakpoints_order(const struct control_order *order);
/* Has the calling thread's faults send that signal, as long as they are watched. */
void breakpoints_arm(struct thread *thread);

/* These return whether the process is to stop now. */
bool breakpoints_at_sample(struct thread *thread, const ucontext_t *machine);
bool breakpoints_at_fault(struct thread *thread, const ucontext_t *machine);

#endif

/* The calling thread's stack for samples. The program may be running on a coroutine's stack, with
 * no room for a signal. */
#ifndef PARLANCE_MAPRT_SAMPLING_SIGNAL_STACK_H
#define PARLANCE_MAPRT_SAMPLING_SIGNAL_STACK_H

#include "maprt/sampling/sampler.h"

/* Puts ours in place, unless the program has one that is large enough for a signal's frame. */
void signal_stack_add(struct thread *thread);
void signal_stack_remove(struct thread *thread);
/* Runs a handler's work on ours in any case, since the program's may have little room left. All
 * signals must be blocked. */
void *signal_stack_call(struct thread *thread, void *(*routine)(void *), void *argument);
/* Turns what the kernel says of the stack into what it would say without ours. */
void signal_stack_hide(const struct thread *thread, stack_t *stack);

/* Before memory is freed. A program may leave its signal stack there if it gets no more signals. */
void signal_stack_freeing(const void *begin, size_t size);

#endif

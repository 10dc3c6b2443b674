/* Traces waits, each with the thread that ended it. Callers ask `is_tracing` first. What is waited
 * for is known by an address: a lock's, a thread's, or that of a member of a region. */
#ifndef PARLANCE_MAPRT_TRACE_TRACE_WAITS_H
#define PARLANCE_MAPRT_TRACE_TRACE_WAITS_H

#include "maprt/trace/trace.h"

/* The calling thread lets those who wait for this go on. It need not have entered the runtime. */
void trace_release(uintptr_t awaited);
/* The thread has got a lock that it waited for. */
void trace_hold(const struct thread *thread, uintptr_t lock);

/* Traces the thread's open wait. `object` names its lock. */
void trace_wait(struct thread *thread, enum wait_kind kind, uint64_t begin, uint64_t end,
                uint32_t object);
/* The same for a wait at a closing barrier, which is idling from `split` on. */
void trace_closing(struct thread *thread, uint64_t begin, uint64_t split, uint64_t end);
/* Says who created the calling thread, by releasing the address of its state. */
void trace_start(struct thread *thread);

#endif

/* Times a thread's waits, and blames each on its cause. */
#ifndef PARLANCE_MAPRT_WAITS_H
#define PARLANCE_MAPRT_WAITS_H

#include "maprt/thread.h"

uint64_t waits_now(void);
/* What the calling thread has been doing since it had this many samples. */
struct cause waits_own_cause(const struct thread *thread, uint64_t since);

void wait_begin(struct thread *thread, enum activity activity, uint32_t node);
/* Records the open wait, if any. `cause` is to blame for a lock's, and for the idling that follows
 * a closing barrier; the thread's region knows the rest. */
void wait_end(struct thread *thread, uint64_t time, struct cause cause);
/* The same, for another thread, as the process ends. */
void wait_cut_short(struct thread *other, uint64_t time, struct cause cause);

#endif

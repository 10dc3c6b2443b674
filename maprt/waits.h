/* Times a thread's waits, and blames each on its cause. */
#ifndef PARLANCE_MAPRT_WAITS_H
#define PARLANCE_MAPRT_WAITS_H

#include "maprt/thread.h"

uint64_t waits_now(void);
/* What the calling thread has been doing since it had this many samples. */
struct cause waits_own_cause(const struct thread *thread, uint64_t since);

/* Returns the time. */
uint64_t wait_begin(struct thread *thread, enum activity activity, uint32_t node);
/* Ends it without a record. */
void wait_cancel(struct thread *thread);
/* Records the open wait, if any. `cause` is to blame for the idling that follows a closing
 * barrier, and for all waits but a team's, whose causes its region knows. */
void wait_end(struct thread *thread, uint64_t time, struct cause cause);
/* The same, with the idling shared among the moments of `serial`, unless that is null or empty. */
void wait_end_after(struct thread *thread, uint64_t time, struct cause cause,
                    const struct timeline *serial);
/* The same, for another thread, as the process ends. */
void wait_cut_short(struct thread *other, uint64_t time, struct cause cause,
                    const struct timeline *serial);

#endif

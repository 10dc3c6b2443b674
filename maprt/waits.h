/* Times a thread's waits, and blames each on its cause. */
#ifndef PARLANCE_MAPRT_WAITS_H
#define PARLANCE_MAPRT_WAITS_H

#include "maprt/thread.h"

/* OpenMP does not say whether a lock was free. One that came sooner than this was. */
enum { CONTENDED_NANOSECONDS = 1000 };

uint64_t waits_now(void);

/* The same clock, read faster by a thread that is in the runtime or in a wait. */
static FAST_PATH uint64_t waits_time(struct thread *thread) {
  return clock_read(&thread->teamwork.clock);
}

/* What the calling thread has been doing since it had this many samples. */
struct cause waits_own_cause(const struct thread *thread, uint64_t since);

/* Returns the time. */
static FAST_PATH uint64_t wait_begin(struct thread *thread, enum activity activity, uint32_t node) {
  thread->teamwork.activity = activity;
  thread->teamwork.wait_node = node;
  uint64_t time = waits_time(thread);
  if (!thread->entry->end_time) STORE(thread->entry->wait_start, time);
  return time;
}

/* Ends it without a record. */
static FAST_PATH void wait_cancel(struct thread *thread) {
  STORE(thread->entry->wait_start, 0);
  thread->teamwork.activity = WORKING;
}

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

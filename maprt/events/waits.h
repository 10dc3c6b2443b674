/* Times a thread's waits, and blames each on its cause. */
#ifndef PARLANCE_MAPRT_EVENTS_WAITS_H
#define PARLANCE_MAPRT_EVENTS_WAITS_H

#include "maprt/thread/thread.h"

/* OpenMP does not say whether a lock was free. One that came sooner than this was. */
enum { CONTENDED_NANOSECONDS = 1000 };

/* The same clock, read faster by a thread that is in the runtime or in a wait. */
static FAST_PATH uint64_t waits_time(struct thread *thread) {
  return clock_read(&thread->team_state.clock);
}

/* Returns the time. */
static FAST_PATH uint64_t wait_begin(struct thread *thread, enum activity activity, uint32_t node) {
  thread->team_state.activity = activity;
  thread->team_state.wait_node = node;
  uint64_t time = waits_time(thread);
  thread->entry->is_in_call = activity == IN_CALL;
  if (!thread->entry->end_time) STORE(thread->entry->wait_start, time);
  return time;
}

/* Ends it without a record. */
static FAST_PATH void wait_cancel(struct thread *thread) {
  STORE(thread->entry->wait_start, 0);
  thread->team_state.activity = WORKING;
}

/* Records the open wait, if any. Without a `blocker`, a team's wait is for the thread that its
 * region knows to have come last. One for a lock is for its holders. */
void wait_end(struct thread *thread, uint64_t time, struct blocker blocker);
/* The same, for `team_state.awaited`, whose name is `object`. The waits for it that have just timed
 * out get the same cause. */
void wait_end_for(struct thread *thread, uint64_t time, struct blocker blocker, uint32_t object);
/* The same, for one that has failed, and so has no cause yet. */
void wait_time_out(struct thread *thread, uint64_t time);
/* The same as the first, for another thread, as the process ends. */
void wait_cut_short(struct thread *other, uint64_t time, struct blocker blocker);

#endif

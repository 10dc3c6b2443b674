/* Times a thread's waits, and blames each on its cause. */
#ifndef PARLANCE_MAPRT_EVENTS_WAITS_H
#define PARLANCE_MAPRT_EVENTS_WAITS_H

#include "maprt/team/team.h"

/* Returns the time. */
static FAST_PATH uint64_t wait_begin(struct thread *thread, enum activity activity, uint32_t node) {
  team_of(thread)->activity = activity;
  team_of(thread)->wait_node = node;
  uint64_t time = thread_now(thread);
  thread->entry->is_in_call = activity == IN_CALL;
  if (!thread->entry->end_time) STORE(thread->entry->wait_start, time);
  return time;
}

/* Ends it without a record. */
static FAST_PATH void wait_cancel(struct thread *thread) {
  STORE(thread->entry->wait_start, 0);
  team_of(thread)->activity = WORKING;
}

/* Records the open wait, if any. Without a `blocker`, a team's wait is for the thread that its
 * region knows to have come last. One for a lock is for its holders. */
void wait_end(struct thread *thread, uint64_t time, struct blocker blocker);
/* The same, for the team state's `awaited`, whose name is `object`. The waits for it that have just
 * timed out get the same cause. */
void wait_end_for(struct thread *thread, uint64_t time, struct blocker blocker, uint32_t object);
/* The same, for one that has failed, and so has no cause yet. */
void wait_time_out(struct thread *thread, uint64_t time);
/* The same as the first, for another thread, as the process ends. */
void wait_cut_short(struct thread *other, uint64_t time, struct blocker blocker);

#endif

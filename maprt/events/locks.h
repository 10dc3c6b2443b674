/* Who holds up whom at a lock, a condition, a barrier or a join. Each is known by an address. Any
 * of these may be called when nothing is being recorded, and they keep errno. */
#ifndef PARLANCE_MAPRT_EVENTS_LOCKS_H
#define PARLANCE_MAPRT_EVENTS_LOCKS_H

#include "maprt/team/team.h"

/* The thread is about to wait. Returns whether that is measured, and so has to be ended. */
bool lock_wait_begin(uintptr_t lock, enum activity activity);
void lock_wait_end(uintptr_t lock, bool succeeded);

/* What the thread does from now until `lock_releasing` is the cause of waits for the lock. */
static FAST_PATH void lock_hold(uintptr_t lock) {
  struct team_state *work = local.thread ? team_of(local.thread) : NULL;
  if (!work || work->held_count == MAX_HELD_LOCKS) return;
  work->held[work->held_count] = lock;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  work->held_count++;
}

/* These two come before the call that lets others go on. */
void lock_releasing(uintptr_t lock);
void lock_signalling(uintptr_t condition);
/* For a barrier, which the last thread to arrive does not leave alone. */
void lock_arriving(uintptr_t barrier);
/* The caller must have entered the runtime. */
void lock_ending_thread(const struct thread *thread, uintptr_t handle);

#endif

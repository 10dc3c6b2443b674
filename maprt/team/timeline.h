/* What a thread has done, at even steps of time. A thread that waited for it meanwhile shares its
 * wait among these moments. */
#ifndef PARLANCE_MAPRT_TEAM_TIMELINE_H
#define PARLANCE_MAPRT_TEAM_TIMELINE_H

#include "maprt/team/team.h"

/* Adds moments for `length` of time that ended at `end`. They are spread over that time, or else
 * all are at its end. The locks that the thread holds get them too. */
void timeline_add(struct thread *thread, struct cause cause, uint64_t end, uint64_t length,
                  bool is_spread);

/* For time in a call that has just ended. Most are too short to reach the next moment. */
static FAST_PATH void timeline_note(struct thread *thread, struct cause cause,
                                    uint64_t nanoseconds) {
  struct timeline *timeline = &team_of(thread)->timeline;
  cause.instruction = CAUSE_NOT_RUNNING;
  if (LIKELY(timeline->length + nanoseconds <= timeline->next_moment))
    timeline->length += nanoseconds;
  else
    timeline_add(thread, cause, team_of(thread)->clock.told, nanoseconds, true);
}

/* What is done while the lock is held, by whichever thread. Several locks share one. */
const struct timeline *timeline_of_lock(uintptr_t lock);

/* No moment of the thread's is later. Those before its start are an earlier thread's. */
static FAST_PATH uint64_t timeline_latest(const struct thread *thread) {
  return greater(LOAD(team_of(thread)->timeline.latest), PEEK(thread->start_time));
}

/* For those whom the thread lets go on under this node. */
static FAST_PATH struct blocker timeline_blocker(const struct thread *thread, uint32_t node) {
  return (struct blocker){thread, timeline_latest(thread), node};
}

/* The moments of a thread or of a lock, after `begin` and up to `until`. */
struct period {
  const struct thread *thread;
  uint64_t begin, until;
  uintptr_t lock;
};

typedef void moment_visitor(void *data, struct cause cause, uint64_t time, uint64_t length);

/* Goes through them from the oldest, and returns the time that they stand for. A thread's moments
 * before its start are its creator's. `visit` may be null. */
uint64_t timeline_visit(struct period period, moment_visitor *visit, void *data);

#endif

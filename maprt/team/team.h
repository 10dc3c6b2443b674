/* The part of a thread's state that concerns teams and waiting. */
#ifndef PARLANCE_MAPRT_TEAM_TEAM_H
#define PARLANCE_MAPRT_TEAM_TEAM_H

#include "maprt/team/clock.h"
#include "maprt/thread/thread.h"

enum { MAX_REGION_LEVELS = 8, REGIONS_PER_LEVEL = 4, MAX_HELD_LOCKS = 8 };
enum { TIMELINE_RINGS = 11, RING_MOMENTS = 256 };

/* The address that stands for OpenMP's `ordered`. A turn is held up by all the work of the earlier
 * iterations, so a thread counts as a holder from its first turn to the loop's barrier. */
enum { ORDERED = 2 };
/* OpenMP does not say whether a lock was free. One that came sooner than this was. */
enum { CONTENDED_NANOSECONDS = 1000 };

/* What a thread was doing while another waited for it. */
struct cause {
  uint64_t instruction;
  uint32_t node;
  uint32_t context;
};

struct moment {
  uint64_t time;
  uintptr_t lock; /* zero in a thread's own timeline */
  struct cause cause;
};

struct timeline {
  _Alignas(CACHE_LINE) uint64_t length; /* of all the time that was added */
  uint64_t next_moment;                 /* the length at which one is due */

  _Alignas(CACHE_LINE) uint64_t latest; /* no moment is later */
  uint64_t counts[TIMELINE_RINGS];
  struct moment rings[TIMELINE_RINGS][RING_MOMENTS];
};

/* The thread that held others up, as it was when it let them go on. */
struct blocker {
  const struct thread *thread; /* null if there is none */
  uint64_t latest;
  uint32_t node;
};

/* Where two threads tell at once, a listener may get some members from each. */
static FAST_PATH struct blocker blocker_hear(const struct blocker *shared) {
  return (struct blocker){PEEK(shared->thread), PEEK(shared->latest), PEEK(shared->node)};
}

/* Leaves the cache line shared if it already says the same. */
static FAST_PATH void blocker_tell(struct blocker *shared, struct blocker blocker) {
  if (PEEK(shared->thread) != blocker.thread) POKE(shared->thread, blocker.thread);
  if (PEEK(shared->latest) != blocker.latest) POKE(shared->latest, blocker.latest);
  if (PEEK(shared->node) != blocker.node) POKE(shared->node, blocker.node);
}

struct membership {
  struct region *region; /* null outside any */
  uint64_t serial;       /* of the region, whose memory is reused */
  uint32_t barriers;
};

/* One execution of a parallel construct. It lives with its master and stays readable for a while
 * after its end, which a worker only learns of when it is next needed. Members are grouped by who
 * writes them, so that few cache lines travel between threads. */
struct region {
  _Alignas(CACHE_LINE) uint64_t serial;
  uint32_t node;
  struct thread *master;
  struct blocker serial_work;
  void (*body)(void *); /* these two are the adaptor's */
  void *data;

  _Alignas(CACHE_LINE) uint64_t end_time;
  /* The thread that came last to the closing barrier, and to the even and odd ones before. */
  struct blocker last_to_close;
  struct blocker last_to_arrive[2];

  _Alignas(CACHE_LINE) struct blocker last_task;
  struct membership outer;
  uint32_t outer_index, outer_depth;
};

enum activity {
  WORKING,
  AT_BARRIER,
  AT_CLOSING_BARRIER,
  AWAITING_TASKS,
  AWAITING_LOCK,
  IN_CALL, /* this and the rest are calls that a thread may jump out of */
  AWAITING_SIGNAL,
  AWAITING_THREAD,
  AT_THREAD_BARRIER,
};

/* Waits for one thing that timed out one after another. */
struct timeouts {
  uintptr_t awaited;
  uint32_t node;
  uint64_t begin, end;
  uint64_t length;
};

struct team_state {
  struct membership membership;
  enum activity activity;
  uint32_t wait_node;
  uint64_t wait_time; /* of all the threads that have had this state */
  struct clock clock;
  uintptr_t awaited; /* the lock, condition, barrier or thread of the latest wait for one */
  struct timeouts timeouts;
  bool takes_turns;
  uint32_t held_count;
  uintptr_t held[MAX_HELD_LOCKS]; /* the outermost that it holds */
  uint32_t level;
  uint32_t sections; /* critical ones that it is in, and the depth of its set before each */
  uint32_t depth_outside[MAX_REGION_LEVELS];
  uint64_t regions_led[MAX_REGION_LEVELS];
  struct region regions[MAX_REGION_LEVELS][REGIONS_PER_LEVEL];
  struct timeline timeline;
};

THREAD_STATE(struct team_state, team)

/* For a thread that is gone. Its timeline and its regions stay, since others still read them. */
static inline void team_forget(struct thread *thread) {
  struct team_state *team = team_of(thread);
  team->membership = (struct membership){0};
  team->activity = WORKING;
  team->level = team->sections = team->held_count = team->timeouts.length = 0;
}

/* As `clock_now`, but faster, for a thread that is in the runtime or in a wait. */
static FAST_PATH uint64_t thread_now(struct thread *thread) {
  return clock_read(&team_of(thread)->clock);
}

#endif

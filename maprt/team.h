/* The part of a thread's state that concerns teams and waiting. */
#ifndef PARLANCE_MAPRT_TEAM_H
#define PARLANCE_MAPRT_TEAM_H

#include "format/segment.h"
#include "maprt/clock.h"
#include "maprt/system.h"

enum { MAX_REGION_LEVELS = 8, REGIONS_PER_LEVEL = 4, STRETCH_BITS = 7, TIMELINE_MOMENTS = 64 };

/* What a thread was doing while another waited for it. */
struct cause {
  uint64_t instruction;
  uint32_t node;
  uint32_t context;
  uint32_t object; /* the name of the lock, if it was one */
};

/* Where two threads tell at once, a listener may get some members from each. */
static FAST_PATH struct cause cause_hear(const struct cause *shared) {
  return (struct cause){PEEK(shared->instruction), PEEK(shared->node), PEEK(shared->context),
                        PEEK(shared->object)};
}

/* Leaves the cache line shared if it already says the same. */
static FAST_PATH void cause_tell(struct cause *shared, struct cause cause) {
  if (PEEK(shared->instruction) != cause.instruction) POKE(shared->instruction, cause.instruction);
  if (PEEK(shared->node) != cause.node) POKE(shared->node, cause.node);
  if (PEEK(shared->context) != cause.context) POKE(shared->context, cause.context);
  if (PEEK(shared->object) != cause.object) POKE(shared->object, cause.object);
}

/* An OpenMP construct, by its outlined body or its call of the runtime. */
struct construct {
  enum region_kind kind;
  const void *body; /* null if the runtime does not tell */
  const void *caller;
};

struct membership {
  struct region *region; /* null outside any */
  uint64_t serial;       /* of the region, whose memory is reused */
  uint32_t index;
  uint32_t barriers;
};

/* One execution of a parallel construct. It lives with its master and stays readable for a while
 * after its end, which a worker only learns of when it is next needed. Members are grouped by who
 * writes them, so that few cache lines travel between threads. */
struct region {
  _Alignas(CACHE_LINE) uint64_t serial;
  uint32_t node;
  bool is_outermost;
  struct thread *master;
  struct cause serial_work;
  void (*body)(void *); /* these two are the adaptor's */
  void *data;

  _Alignas(CACHE_LINE) uint64_t end_time;
  /* Of the thread that came last to the closing barrier, and to the even and odd ones before. */
  struct cause last_to_close;
  struct cause last_to_arrive[2];

  _Alignas(CACHE_LINE) struct cause last_task;
  struct membership outer;
  uint32_t outer_depth;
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

struct stretch {
  uint64_t key;
  struct cause cause;
};

struct timeline {
  _Alignas(CACHE_LINE) uint32_t count;
  uint32_t doublings; /* of the step between moments */
  uint64_t rest;      /* the time since the last moment */
  struct cause moments[TIMELINE_MOMENTS];
};

struct teamwork {
  struct membership membership;
  enum activity activity;
  uint32_t wait_node;
  struct clock clock;
  struct cause latest_sample;
  /* Samples so far, and at the start of this stretch of work and of the latest lock's holding. */
  uint64_t samples;
  uint64_t samples_at_stretch;
  uint64_t samples_at_lock;
  struct stretch earlier[1 << STRETCH_BITS];
  uint32_t level;
  uint32_t sections; /* critical ones that it is in, and the depth of its set before each */
  uint32_t depth_outside[MAX_REGION_LEVELS];
  uint64_t regions_led[MAX_REGION_LEVELS];
  struct region regions[MAX_REGION_LEVELS][REGIONS_PER_LEVEL];
  struct timeline timeline; /* since the last outermost region */
};

#endif

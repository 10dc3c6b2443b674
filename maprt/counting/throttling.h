/* Throttling: a slot that has been asked a million times fires only at random intervals of work,
 * and each firing stands for the work since the one before. */
#ifndef PARLANCE_MAPRT_COUNTING_THROTTLING_H
#define PARLANCE_MAPRT_COUNTING_THROTTLING_H

#include "maprt/thread/thread.h"

enum { THROTTLING_EXACT_REQUESTS = 1000000 };

/* What a thread has seen of one slot. */
struct slot_history {
  uint64_t requests;
  uint64_t work;
  uint64_t generation;
  uint64_t next_look; /* the value of `requests` at which to look where the slot's accesses go */
  uint64_t last_look;
};

/* Counts are to be multiplied by `elapsed / work`. */
struct weight {
  uint64_t elapsed;
  uint64_t work;
};

/* The `offset` of a slot that fires every time. */
static FAST_PATH int throttling_open_offset(void) {
  return (int)local_offset(&local.countdowns[0]);
}

/* Steering gives a slot other offsets too. */
static inline bool throttling_holds(const struct __parlance_slot *slot) {
  long index = ((long)LOAD(slot->offset) - throttling_open_offset()) / (long)sizeof(long);
  return index > 0 && index < COUNTDOWNS;
}

/* Before the first request of a thread. */
void throttling_begin_thread(struct thread *thread);
/* Null if there is no room. */
struct slot_history *throttling_history_of(struct thread *thread, uint32_t slot);
/* Sets the countdown for the next firing, and returns the weight of this one. */
struct weight throttling_weigh(struct thread *thread, const struct __parlance_slot *slot,
                               struct slot_history *history, uint64_t work);
/* Books a request whose first count went to `leader`, which may be null, with those that the quick
 * path has served from that record, and allows it some more. Now and then it is time to look where
 * the accesses go: the result is on behalf of how many requests, and otherwise zero. */
uint64_t throttling_settle(struct thread *thread, struct __parlance_slot *slot,
                           struct slot_history *history, struct segment_record *leader,
                           uint64_t work);
/* Rounds at random, so that sums are unbiased. */
uint64_t throttling_scale(struct thread *thread, uint64_t count, struct weight weight);

#endif

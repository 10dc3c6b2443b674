/* Shares a wait among all that its cause did while it lasted. */
#ifndef PARLANCE_MAPRT_TEAM_CAUSES_H
#define PARLANCE_MAPRT_TEAM_CAUSES_H

#include "maprt/segment/records.h"
#include "maprt/team/timeline.h"

/* A wait is long if its cause must have been sampled in it, had it been running. */
enum { LONG_WAIT = 40000000 };

struct wait {
  struct records *records;
  /* Those who wait for the waiter get the same causes. Null if it is not the calling thread. */
  struct thread *waiter;
  /* A RECORD_WAIT with its length, whose `cause_node` is where the other thread let it go on. */
  struct segment_record record;
  struct period period;
};

void causes_record(const struct wait *wait);

static FAST_PATH void causes_blame(struct wait wait) {
  if (LIKELY(wait.period.until <= wait.period.begin && wait.record.wait.time < LONG_WAIT)) {
    records_add(wait.records, wait.record);
    return;
  }
  struct wait copy = wait; /* keeps `wait` in registers on the fast path */
  causes_record(&copy);
}

/* The same wait, with no array and no place to blame. */
static inline struct segment_record causes_none(struct segment_record record) {
  record.cause_node = 0;
  record.wait.instruction = CAUSE_NOT_RUNNING;
  return record;
}

#endif

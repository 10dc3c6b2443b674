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
  enum wait_kind kind;
  uint32_t node, object;
  uint32_t release_node; /* where the other thread let it go on */
  uint64_t length;
  struct period period;
};

/* No array and no place to blame. */
#define NO_CAUSE ((struct cause){.instruction = CAUSE_NOT_RUNNING})

static FAST_PATH struct segment_record wait_record(struct wait wait, struct cause cause) {
  return (struct segment_record){RECORD_WAIT,
                                 .wait_kind = wait.kind,
                                 .node = wait.node,
                                 .context = cause.context,
                                 .cause_node = cause.node,
                                 .object = wait.object,
                                 .wait = {cause.instruction, .time = wait.length}};
}

void causes_record(const struct wait *wait);

static FAST_PATH void causes_blame(struct wait wait) {
  if (LIKELY(wait.period.until <= wait.period.begin && wait.length < LONG_WAIT)) {
    records_add(wait.records, wait_record(wait, (struct cause){.node = wait.release_node}));
    return;
  }
  struct wait copy = wait; /* keeps `wait` in registers on the fast path */
  causes_record(&copy);
}

#endif

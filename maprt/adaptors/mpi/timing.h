/* Records messages, and divides a call's time between moving them and waiting for them. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_TIMING_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_TIMING_H

#include "maprt/events/calls.h"

enum { MOST_SPREAD = 32 };

/* How a buffer divides among several arrays. */
struct spread {
  uint64_t count, total_weight;
  struct portion {
    uint64_t context, weight;
  } portions[MOST_SPREAD];
};

/* One buffer's part in a call. */
struct message {
  enum transfer_kind kind;
  enum wait_kind wait_kind;
  uint32_t context;
  uint32_t object;
  uint32_t peer;
  bool awaits_status; /* its size, and its peer if that is zero, are known only at its end */
  uint64_t bytes;
  /* Null for one array. Otherwise `context`, the largest of them, takes the call and its time. */
  const struct spread *spread;
};

/* Time spent under `node`, for a message that was set off under `cause_node`. */
struct time_spent {
  uint32_t node;
  uint32_t cause_node;
  uint64_t time;
};

void timing_count(const struct message *message, uint32_t node);
/* The time of a call that waits for nobody. */
void timing_add_work(const struct message *message, struct time_spent spent);
/* The time of a call that moves nothing. */
void timing_add_wait(const struct message *message, struct time_spent spent);
/* The time of a call that saw the message through. Beyond the shortest like call, it is a wait.
 * A message that began in the same call is yet to be counted. */
void timing_add_completion(const struct message *message, struct time_spent spent,
                           bool is_uncounted);

/* A probe has no buffer, so its wait is held back for the receive that the thread makes next. */
void timing_hold_probe(uint32_t object, struct time_spent spent);
void timing_release_probe(uint32_t context);

#endif

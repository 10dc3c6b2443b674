/* A wait that spans several samples is divided among them at once. Most are shorter, and few of
 * those hold a sample. They are summed by place, and the samples that do fall into them are
 * recorded beside the sum, for the merge to divide it by. */
#include "maprt/team/causes.h"

enum {
  SEVERAL_SAMPLES = 8000000,
  /* Samples leave gaps, and a waiter takes time to wake. More than this part of a wait is neither:
   * its cause was blocked in some way that is not seen. */
  LARGEST_GAP_DIVISOR = 4,
};

static void hand_on(const struct wait *wait, struct cause cause, uint64_t time, uint64_t length) {
  if (wait->waiter) timeline_add(wait->waiter, cause, time, length, false);
}

static void add_seen_cause(void *data, struct cause cause, uint64_t time, uint64_t length) {
  const struct wait *wait = data;
  records_add(wait->records,
              (struct segment_record){RECORD_CAUSE, .wait_kind = wait->kind, .node = wait->node,
                                      .context = cause.context, .cause_node = cause.node,
                                      .release_node = wait->release_node,
                                      .cause = {cause.instruction, .time = length}});
  hand_on(wait, cause, time, length);
}

struct division {
  const struct wait *wait;
  double scale; /* of the moments' time to the wait's */
  uint64_t left;
  struct segment_record *middle; /* the part that holds the middle of the wait */
};

static void add_part(void *data, struct cause cause, uint64_t time, uint64_t length) {
  struct division *division = data;
  const struct wait *wait = division->wait;
  struct segment_record *part = records_find(wait->records, wait_record(*wait, cause));
  if (!part) return;
  length = lesser((uint64_t)((double)length * division->scale), division->left);
  part->wait.time += length;
  if (division->left > wait->length / 2) division->middle = part;
  division->left -= length;
  hand_on(wait, cause, time, length);
}

/* One part counts as the wait, and the others only add their time. */
static void divide(const struct wait *wait, uint64_t seen, bool has_gap) {
  uint64_t length = wait->length;
  ASSERT(seen || has_gap);
  struct division division = {wait, has_gap ? 1 : (double)length / (double)seen, length, NULL};
  timeline_visit(wait->period, add_part, &division);
  struct segment_record *rest = division.middle;
  if (has_gap || !rest) rest = records_find(wait->records, wait_record(*wait, NO_CAUSE));
  if (!rest) return;
  rest->wait.time += division.left;
  (division.middle && division.left <= length / 2 ? division.middle : rest)->wait.waits++;
}

void causes_record(const struct wait *wait) {
  uint64_t length = wait->length;
  if (!wait->period.thread && !wait->period.lock) {
    records_add(wait->records, wait_record(*wait, NO_CAUSE));
    return;
  }
  uint64_t seen = length >= SEVERAL_SAMPLES ? timeline_visit(wait->period, NULL, NULL) : 0;
  bool has_gap = seen < length - length / LARGEST_GAP_DIVISOR;
  if (length >= LONG_WAIT || (seen && !has_gap)) {
    divide(wait, seen, has_gap);
    return;
  }
  records_add(wait->records, wait_record(*wait, (struct cause){.node = wait->release_node}));
  timeline_visit(wait->period, add_seen_cause, (void *)wait);
}

/* Goes by the totals that a segment has with each change. */
#include "nvmodel/segments/changes.h"

/* What a process inherits, or is told before it starts, holds from its start. */
uint64_t change_time(const struct segment_file *segment, const struct segment_change *change) {
  return change->totals.thread_time < SAME_MOMENT ? segment->header.start_time
                                                  : change->totals.time;
}

double changes_paused_seconds(const struct segment_file *segment, uint64_t begin, uint64_t end) {
  uint64_t paused = 0, until = end;
  for (unsigned i = segment->changes->len; i-- > 0;) {
    const struct segment_change *change =
        &g_array_index(segment->changes, struct segment_change, i);
    if (change->kind != ORDER_LEVEL) continue;
    uint64_t from = MAX(change_time(segment, change), begin);
    if (change->after.number == LEVEL_PAUSED) paused += growth(from, until);
    until = MIN(until, from);
  }
  return paused / 1e9;
}

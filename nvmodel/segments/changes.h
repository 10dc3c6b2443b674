/* When the changes that steering made to a process held. */
#ifndef PARLANCE_NVMODEL_SEGMENTS_CHANGES_H
#define PARLANCE_NVMODEL_SEGMENTS_CHANGES_H

#include "nvmodel/segments/segment_file.h"

/* Changes that are this close were made together, and have the same effect. */
enum { SAME_MOMENT = 1000000 };

static inline uint64_t growth(uint64_t from, uint64_t to) { return to > from ? to - from : 0; }

static inline double seconds_into(const struct segment_file *segment, uint64_t time) {
  return growth(segment->header.start_time, time) / 1e9;
}

uint64_t change_time(const struct segment_file *segment, const struct segment_change *change);
/* How much of that stretch of the clock the process was paused. */
double changes_paused_seconds(const struct segment_file *segment, uint64_t begin, uint64_t end);

#endif

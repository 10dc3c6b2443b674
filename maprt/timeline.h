/* What a thread did in a stretch of serial code, at even steps of time. Workers that idled
 * meanwhile share their wait among these moments. */
#ifndef PARLANCE_MAPRT_TIMELINE_H
#define PARLANCE_MAPRT_TIMELINE_H

#include "maprt/team.h"

#define TIMELINE_FIRST_STEP ((uint64_t)1000000)

void timeline_add_moments(struct timeline *timeline, struct cause cause);

/* Does nothing inside a region, where the workers may be reading the timeline. */
static FAST_PATH void timeline_note(struct teamwork *work, struct cause cause,
                                    uint64_t nanoseconds) {
  struct timeline *timeline = &work->timeline;
  if (work->level || work->membership.region) return;
  timeline->rest += nanoseconds;
  if (UNLIKELY(timeline->rest >= TIMELINE_FIRST_STEP << timeline->doublings))
    timeline_add_moments(timeline, cause);
}

void timeline_clear(struct timeline *timeline);

#endif

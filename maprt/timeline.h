/* What a thread did in a stretch of serial code, at even steps of time. Workers that idled
 * meanwhile share their wait among these moments. */
#ifndef PARLANCE_MAPRT_TIMELINE_H
#define PARLANCE_MAPRT_TIMELINE_H

#include "maprt/team.h"

/* Does nothing inside a region, where the workers may be reading the timeline. */
void timeline_note(struct teamwork *work, struct cause cause, uint64_t nanoseconds);
void timeline_clear(struct timeline *timeline);

#endif

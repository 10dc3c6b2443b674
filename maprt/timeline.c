/* Keeps a bounded timeline by doubling its step whenever it is full. */
#include "maprt/timeline.h"

static void drop_every_other(struct timeline *timeline) {
  timeline->count /= 2;
  for (size_t i = 0; i < timeline->count; i++) timeline->moments[i] = timeline->moments[2 * i + 1];
  timeline->doublings++;
}

void timeline_add_moments(struct timeline *timeline, struct cause cause) {
  while (timeline->rest >= TIMELINE_FIRST_STEP << timeline->doublings) {
    timeline->rest -= TIMELINE_FIRST_STEP << timeline->doublings;
    timeline->moments[timeline->count++] = cause;
    if (timeline->count == TIMELINE_MOMENTS) drop_every_other(timeline);
  }
}

/* Most stretches are too short to note anything, and then the workers' caches keep the line. */
void timeline_clear(struct timeline *timeline) {
  if (!timeline->count && !timeline->rest) return;
  timeline->count = timeline->doublings = 0;
  timeline->rest = 0;
}

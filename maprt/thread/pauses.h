/* When measurement was paused, so that a wait or a call that spans a pause leaves it out. */
#ifndef PARLANCE_MAPRT_THREAD_PAUSES_H
#define PARLANCE_MAPRT_THREAD_PAUSES_H

#include "maprt/os/system.h"

/* The end of the latest pause: zero if there was none, and UINT64_MAX while it lasts. */
extern HIDDEN uint64_t pauses_end;

static FAST_PATH bool is_paused(void) { return UNLIKELY(PEEK(pauses_end) == UINT64_MAX); }

/* One caller at a time. */
void pauses_set(bool paused, uint64_t time);

uint64_t pauses_overlap(uint64_t begin, uint64_t end);

static FAST_PATH uint64_t paused_between(uint64_t begin, uint64_t end) {
  return LIKELY(begin >= PEEK(pauses_end)) ? 0 : pauses_overlap(begin, end);
}

#endif

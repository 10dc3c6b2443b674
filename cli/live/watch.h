/* Follows a run, and makes frames of its last seconds. */
#ifndef PARLANCE_CLI_LIVE_WATCH_H
#define PARLANCE_CLI_LIVE_WATCH_H

#include "cli/live/running.h"
#include "viewer/top/top_frame.h"

struct watch {
  const struct running *run;
  const char *snapshot; /* the path to merge into */
  double window_seconds, interval_seconds;
  GQueue readings; /* oldest first */
  GAsyncQueue *frames;
};

/* Waits until the run has gone on for a window since this call, or has ended. A run that is younger
 * than a window is its own window, and needs no more than an interval. */
void watch_fill_window(struct watch *watch);

/* A frame with an `ending` is the last. */
struct top_frame *watch_take_frame(struct watch *watch);

/* Starts a thread that puts a frame into `frames` at each interval, or less often if frames take
 * long to make. The rest of the watch is then the thread's. */
void watch_in_background(struct watch *watch);

#endif

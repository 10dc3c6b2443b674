/* What `parlance top` shows of one window on a run, as styled lines of text. */
#ifndef PARLANCE_VIEWER_TOP_TOP_FRAME_H
#define PARLANCE_VIEWER_TOP_TOP_FRAME_H

#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

enum top_pane {
  PANE_OVERVIEW,
  PANE_ARRAYS,
  PANE_CONSTRUCTS,
  PANE_FINDINGS,
  PANE_LOOPS,
  PANE_WAITS,
  PANE_COUNT
};

/* It needs no database once it is loaded, so another thread may show it. */
struct top_frame {
  int pid;
  double elapsed_seconds;
  char *steering; /* the state in words, or NULL */
  char *ending;   /* one line, once the run has ended; the frame is then of the whole run */
  struct rows *run, *notes, *verdict; /* NULL, as are the panes, if nothing is loaded */
  struct rows *panes[PANE_COUNT];
};

/* PROFILE is of the window. On failure, `*error` is one line, for the caller to free(). */
bool top_frame_load(struct top_frame *frame, sqlite3 *profile, char **error);
void top_frame_free(struct top_frame *frame);

const char *top_pane_name(enum top_pane pane);

/* The title of the column to sort the pane by, after STEPS presses of the key. NULL is the pane's
 * own order. */
const char *top_pane_sort(enum top_pane pane, unsigned steps);

void top_frame_write_header(const struct terminal *terminal, const struct top_frame *frame);

/* The overview shares HEIGHT lines among its parts. The other panes have all their rows, under one
 * line of heading. */
void top_frame_write_pane(const struct terminal *terminal, const struct top_frame *frame,
                          enum top_pane pane, const char *sort, int height);

#endif

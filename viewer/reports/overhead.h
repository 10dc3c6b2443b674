/* Says what the profiling itself cost. */
#ifndef PARLANCE_VIEWER_REPORTS_OVERHEAD_H
#define PARLANCE_VIEWER_REPORTS_OVERHEAD_H

#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

/* As in "about 3 %", for g_free(); NULL for a run with too few samples to tell. RUN holds the `run`
 * view. */
char *overhead_describe(const struct rows *run);

/* The same as one line, or nothing. */
void overhead_write(const struct terminal *terminal, const struct rows *run);

#endif

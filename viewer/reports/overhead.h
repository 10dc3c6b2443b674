/* Says what the profiling itself cost. */
#ifndef PARLANCE_VIEWER_REPORTS_OVERHEAD_H
#define PARLANCE_VIEWER_REPORTS_OVERHEAD_H

#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

/* One line, or nothing for a run with too few samples to tell. RUN holds the `run` view. */
void overhead_write(const struct terminal *terminal, const struct rows *run);

#endif

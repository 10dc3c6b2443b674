/* The share of a run's time that is mapped to named arrays, and what the rest is. */
#ifndef PARLANCE_VIEWER_REPORTS_COVERAGE_H
#define PARLANCE_VIEWER_REPORTS_COVERAGE_H

#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

#define COVERAGE_SQL "SELECT * FROM coverage ORDER BY seconds DESC, what"

/* Writes one line, unless RUN has no samples. */
void coverage_write(const struct terminal *terminal, const struct rows *coverage,
                    const struct rows *run);

#endif

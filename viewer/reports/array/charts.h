/* Charts of where in an array its accesses fell, whose they were, and when. */
#ifndef PARLANCE_VIEWER_REPORTS_ARRAY_CHARTS_H
#define PARLANCE_VIEWER_REPORTS_ARRAY_CHARTS_H

#include "viewer/reports/array/facts.h"
#include "viewer/terminal/terminal.h"

/* Writes a section for each chart that has something to show. */
void array_write_charts(const struct terminal *terminal, const struct array_facts *facts);

#endif

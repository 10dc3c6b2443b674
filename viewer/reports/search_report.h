/* Writes the tree of a diagnosis: what was true, what was ruled out, and what was not tested. */
#ifndef PARLANCE_VIEWER_REPORTS_SEARCH_REPORT_H
#define PARLANCE_VIEWER_REPORTS_SEARCH_REPORT_H

#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

/* `search` has the rows of the view of that name. */
void search_report_write(const struct terminal *terminal, const struct rows *search);

#endif

/* The opening lines about one array: what it is, what it costs, and why. */
#ifndef PARLANCE_VIEWER_REPORTS_ARRAY_SUMMARY_H
#define PARLANCE_VIEWER_REPORTS_ARRAY_SUMMARY_H

#include "viewer/reports/array/facts.h"
#include "viewer/terminal/terminal.h"

void array_write_summary(const struct terminal *terminal, const struct array_facts *facts);

/* What a `cause` of the array view means; NULL for none. */
const char *array_cause_meaning(const char *cause);

#endif

/* Writes what a diagnosis found. The profile must have been searched (nvmodel/diagnosis/search.h).
 * Where a function fails it has written nothing, and sets `*error` to one line to free(). */
#ifndef PARLANCE_VIEWER_REPORTS_FINDINGS_REPORT_H
#define PARLANCE_VIEWER_REPORTS_FINDINGS_REPORT_H

#include "viewer/data/rows.h"
#include "viewer/reports/report.h"

/* Uses the request's format and top. With `explains`, the search's tree comes too. */
bool findings_report_write(FILE *out, sqlite3 *profile, const struct report_request *request,
                           bool explains, char **error);

/* The few lines that close a run's summary. */
bool findings_report_write_summary(FILE *out, sqlite3 *profile, char **error);

/* A row's array, place, thread and phase in a phrase, for g_free(). It is empty for the whole run.
 */
char *findings_describe_focus(const struct rows *rows, int row);

#endif

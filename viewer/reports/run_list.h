/* A table of runs, one row for each profile. */
#ifndef PARLANCE_VIEWER_REPORTS_RUN_LIST_H
#define PARLANCE_VIEWER_REPORTS_RUN_LIST_H

#include "viewer/data/rows.h"
#include "viewer/reports/report.h"

/* Adds the profile to `*list`, which begins as NULL and is for rows_free(). FILE is its name. On
 * failure `*error` is one line, for g_free. */
bool run_list_add(struct rows **list, const char *file, sqlite3 *profile, char **error);

/* LIST may be NULL. */
void run_list_write(FILE *out, const struct rows *list, const struct report_request *request);

#endif

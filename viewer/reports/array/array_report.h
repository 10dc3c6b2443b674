/* Explains one array, as text, JSON or CSV. */
#ifndef PARLANCE_VIEWER_REPORTS_ARRAY_ARRAY_REPORT_H
#define PARLANCE_VIEWER_REPORTS_ARRAY_ARRAY_REPORT_H

#include "viewer/reports/report.h"

/* NAME may be an unambiguous suffix. CSV holds the array's loops. On failure nothing is written,
 * and `*error` is one line, for the caller to free(). */
bool array_report_write(FILE *out, sqlite3 *profile, const char *name, enum report_format format,
                        char **error);

#endif

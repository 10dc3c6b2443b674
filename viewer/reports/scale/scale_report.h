/* Shows a study of scaling, from the tables of nvmodel/scaling/results.sql. */
#ifndef PARLANCE_VIEWER_REPORTS_SCALE_SCALE_REPORT_H
#define PARLANCE_VIEWER_REPORTS_SCALE_SCALE_REPORT_H

#include "viewer/reports/report.h"

extern const struct view scale_views[];

/* With no view in REQUEST, text has them all and the plots, and JSON and CSV have the first. On
 * failure, sets `*error` for the caller to free(). */
bool scale_report_write(FILE *out, FILE *aside, sqlite3 *results,
                        const struct report_request *request, char **error);

#endif

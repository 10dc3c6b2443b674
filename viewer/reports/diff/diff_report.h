/* Writes a comparison of two runs. */
#ifndef PARLANCE_VIEWER_REPORTS_DIFF_DIFF_REPORT_H
#define PARLANCE_VIEWER_REPORTS_DIFF_DIFF_REPORT_H

#include "viewer/reports/diff/diff_tables.h"

enum diff_format { DIFF_TEXT, DIFF_JSON, DIFF_CSV, DIFF_HTML };

struct diff_request {
  const struct metric *metric;
  enum diff_format format;
  int top; /* rows of each kind in text and on a page, and in all in JSON and CSV; zero for all */
};

/* On failure nothing is written, and `*error` is one line, for g_free. */
bool diff_report_write(FILE *out, sqlite3 *comparison, const struct diff_request *request,
                       char **error);

#endif

/* Writes a view as text, JSON or CSV. Where a function fails it has written nothing, and sets
 * `*error` to one line, for the caller to free(). */
#ifndef PARLANCE_VIEWER_REPORTS_REPORT_H
#define PARLANCE_VIEWER_REPORTS_REPORT_H

#include "viewer/data/view.h"

#include <sqlite3.h>
#include <stdio.h>

enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

struct report_request {
  const struct view *view;
  enum report_format format;
  const char *sort;  /* NULL for the view's own order */
  int top;           /* zero for every row */
  const char *level; /* for declared_level_view */
};

/* What has no place in JSON or CSV, but must not go unsaid, is written to ASIDE. */
bool report_write_profile(FILE *out, FILE *aside, sqlite3 *profile,
                          const struct report_request *request, char **error);
bool report_write_map(FILE *out, FILE *aside, sqlite3 *map, const struct report_request *request,
                      char **error);

/* The few lines that follow a run: its notes and its costliest arrays. */
bool report_write_summary(FILE *out, sqlite3 *profile, char **error);

#endif

/* Plots speed-up against threads, and time against size, where a study has them. On failure each
 * function sets `*error` for the caller to free(). */
#ifndef PARLANCE_VIEWER_REPORTS_SCALE_SCALE_PLOT_H
#define PARLANCE_VIEWER_REPORTS_SCALE_SCALE_PLOT_H

#include "viewer/terminal/terminal.h"

#include <sqlite3.h>

bool scale_plot_write_text(const struct terminal *terminal, sqlite3 *results, char **error);
bool scale_plot_write_svg(FILE *out, sqlite3 *results, char **error);

/* A page with the plots and the text report. */
bool scale_plot_write_html(FILE *out, sqlite3 *results, char **error);

#endif

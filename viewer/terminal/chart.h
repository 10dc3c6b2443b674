/* Small charts, one line high, in block characters or in ASCII. Free each result with g_free. */
#ifndef PARLANCE_VIEWER_TERMINAL_CHART_H
#define PARLANCE_VIEWER_TERMINAL_CHART_H

#include <stdbool.h>

/* A bar that fills FRACTION of WIDTH columns. Anything above zero shows. */
char *chart_bar(double fraction, int width, bool unicode);

/* A column for each value, the darker or the higher the nearer it is to PEAK. Only zero is blank.
 */
char *chart_shades(const double *values, int count, double peak, bool unicode);
char *chart_heights(const double *values, int count, double peak, bool unicode);

/* Adds AMOUNT to the cells under FROM..TO, where all COUNT cells span 0..1. */
void chart_spread(double *cells, int count, double from, double to, double amount);

double chart_peak(const double *values, int count);

#endif

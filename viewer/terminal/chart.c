/* Chooses the characters of bars, heat strips and histories. */
#include "viewer/terminal/chart.h"

#include <glib.h>
#include <math.h>

/* Keeps rounding from setting equal values on different steps, or from marking an empty cell. */
#define SLACK 1e-9

/* Appends the character of RAMP for FRACTION. The first is for zero alone. */
static void append_step(GString *line, const char *ramp, double fraction) {
  double steps = (double)g_utf8_strlen(ramp, -1) - 1;
  long step = fraction > SLACK ? lround(CLAMP(fraction * steps + SLACK, 1, steps)) : 0;
  g_string_append_unichar(line, g_utf8_get_char(g_utf8_offset_to_pointer(ramp, step)));
}

char *chart_bar(double fraction, int width, bool unicode) {
  GString *bar = g_string_new(NULL);
  for (int i = 0; i < width && fraction * width - i > SLACK; i++)
    append_step(bar, unicode ? " ▏▎▍▌▋▊▉█" : " -#", fraction * width - i);
  return g_string_free(bar, FALSE);
}

static char *strip(const double *values, int count, double peak, const char *ramp) {
  GString *line = g_string_new(NULL);
  for (int i = 0; i < count; i++) append_step(line, ramp, peak > 0 ? values[i] / peak : 0);
  return g_string_free(line, FALSE);
}

char *chart_shades(const double *values, int count, double peak, bool unicode) {
  return strip(values, count, peak, unicode ? " ░▒▓█" : " .:*#");
}

char *chart_heights(const double *values, int count, double peak, bool unicode) {
  return strip(values, count, peak, unicode ? " ▁▂▃▄▅▆▇█" : " _.:=*#");
}

void chart_spread(double *cells, int count, double from, double to, double amount) {
  if (!(to > from && amount > 0)) return;
  for (int i = (int)(CLAMP(from, 0, 1) * count); i < count && i < to * count; i++) {
    double overlap = fmin(to, (i + 1.0) / count) - fmax(from, (double)i / count);
    if (overlap > SLACK) cells[i] += amount * overlap / (to - from);
  }
}

double chart_peak(const double *values, int count) {
  double peak = 0;
  for (int i = 0; i < count; i++) peak = fmax(peak, values[i]);
  return peak;
}

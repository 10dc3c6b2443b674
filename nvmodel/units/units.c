/* Scales figures to human units. */
#include "nvmodel/units/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* A digit is shown while the standard error is at most this many of its units. */
#define ERROR_IN_LAST_DIGIT 3

static char *three_digits(double value, const char *unit) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  const char *format = value < 9.995 ? "%.2f" : value < 99.95 ? "%.1f" : "%.0f";
  g_ascii_formatd(digits, sizeof digits, format, value);
  if (strchr(digits, '.')) {
    char *last = digits + strlen(digits) - 1;
    while (*last == '0') *last-- = '\0';
    if (*last == '.') *last = '\0';
  }
  return g_strdup_printf("%s %s", digits, unit);
}

static char *scaled(double value, double step, const char *const *units) {
  for (; value >= step - 0.5 && units[1]; units++) value /= step;
  return three_digits(value, *units);
}

char *units_bytes(double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL};
  return scaled(bytes, 1024, units);
}

char *units_seconds(double seconds) {
  static const char *const units[] = {"ns", "µs", "ms", "s", NULL};
  return seconds == 0 ? g_strdup("0 s") : scaled(seconds * 1e9, 1000, units);
}

char *units_count(double count) {
  static const char *const units[] = {"k", "M", "G", "T", "P", "E", NULL};
  return count < 10000 ? g_strdup_printf("%.0f", count) : scaled(count / 1000, 1000, units);
}

char *units_share(double fraction) {
  if (fraction > 0 && fraction < 0.0005) return g_strdup("<0.1 %");
  return g_strdup_printf("%.1f %%", 100 * fraction);
}

char *units_fraction(double fraction) { return g_strdup_printf("%.0f %%", 100 * fraction); }

char *units_rough_share(double fraction, double error) {
  if (!(fraction > 0)) return g_strdup("0 %");
  if (!(error > ERROR_IN_LAST_DIGIT * 0.001)) return units_share(fraction);
  double step = error > ERROR_IN_LAST_DIGIT * 0.01 && fraction >= 0.1 ? 10 : 1;
  double percent = round(100 * fraction / step) * step;
  return percent ? g_strdup_printf("%.0f %%", percent) : g_strdup_printf("<%.0f %%", step);
}

char *units_rough_seconds(double seconds, double error) {
  if (!(seconds > 0 && error > 0)) return units_seconds(seconds);
  double step = pow(10, fmin(ceil(log10(error / ERROR_IN_LAST_DIGIT)), floor(log10(seconds))));
  return units_seconds(round(seconds / step) * step);
}

char *units_estimated_share(double fraction) { return units_rough_share(fraction, 0.01); }

/* The binomial standard error of a share. One more sample on each side keeps none and all of a few
 * samples from passing for certain. */
static double share_error(struct time_scale scale, double share) {
  double one = scale.sample_seconds / scale.thread_seconds;
  return sqrt(one * (share + one) * (fmax(1 - share, 0) + one));
}

char *units_sampled_share(struct time_scale scale, double seconds) {
  double share = seconds / scale.thread_seconds;
  return units_rough_share(share, share_error(scale, share));
}

char *units_sampled_seconds(struct time_scale scale, double seconds) {
  double error = share_error(scale, seconds / scale.thread_seconds) * scale.thread_seconds;
  return units_rough_seconds(seconds, error);
}

/* Scales figures to human units. */
#include "viewer/units.h"

#include <glib.h>
#include <string.h>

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

/* Finds a format by its name or its suffix. */
#include "viewer/export/format.h"

#include <string.h>

#define LIST(name, meaning) &name##_format,
static const struct export_format *const formats[] = {EACH_EXPORT_FORMAT(LIST) NULL};

const struct export_format *export_format_named(const char *name) {
  const struct export_format *const *format = formats;
  while (*format && strcmp((*format)->name, name) != 0) format++;
  return *format;
}

/* The format's name will do for a suffix too. */
const struct export_format *export_format_of_path(const char *path) {
  for (const struct export_format *const *format = formats; *format; format++)
    if (g_str_has_suffix(path, (*format)->suffix)) return *format;
  const char *ending = strrchr(path, '.');
  return ending ? export_format_named(ending + 1) : NULL;
}

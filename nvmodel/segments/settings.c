/* Turns levels, schedules and the values of parameters into text. */
#include "nvmodel/segments/settings.h"

#include "nvmodel/containers/for_each.h"

#include <fcntl.h>
#include <float.h>
#include <inttypes.h>

char *setting_of_level(uint32_t level, const char *focus) {
  if (level != LEVEL_COARSE) return g_strdup(level == LEVEL_FULL ? "full" : "paused");
  return *focus ? g_strconcat("focus on ", focus, NULL) : g_strdup("coarse");
}

const char *schedule_name(uint32_t schedule) {
  static const char *const names[] = {NULL, "static", "dynamic", "guided", "auto"};
  return schedule < G_N_ELEMENTS(names) ? names[schedule] : NULL;
}

const char *advice_name(uint32_t advice) {
  static const char *const names[] = {[POSIX_FADV_NORMAL] = "normal",
                                      [POSIX_FADV_RANDOM] = "random",
                                      [POSIX_FADV_SEQUENTIAL] = "sequential",
                                      [POSIX_FADV_WILLNEED] = "willneed",
                                      [POSIX_FADV_DONTNEED] = "dontneed"};
  return advice < G_N_ELEMENTS(names) ? names[advice] : NULL;
}

char *setting_of_schedule(uint32_t schedule, int64_t chunk) {
  const char *name = schedule_name(schedule) ? schedule_name(schedule) : "other";
  return chunk ? g_strdup_printf("%s,%" PRId64, name, chunk) : g_strdup(name);
}

static char *shortest_text(double real) {
  char *text = g_strdup_printf("%.*g", DBL_DIG, real);
  if (g_ascii_strtod(text, NULL) == real) return text;
  g_free(text);
  return g_strdup_printf("%.*g", DBL_DECIMAL_DIG, real);
}

char *setting_of_parameter(uint32_t type, union control_value value, const char *choices) {
  if (type == PARAMETER_REAL) return shortest_text(value.real);
  if (type == PARAMETER_BOOLEAN) return g_strdup(value.integer ? "true" : "false");
  g_auto(GStrv) words = g_strsplit(type == PARAMETER_CHOICE && choices ? choices : "", "|", -1);
  if (value.integer >= 0 && value.integer < g_strv_length(words))
    return g_strdup(words[value.integer]);
  return g_strdup_printf("%" PRId64, value.integer);
}

const char *parameter_type_name(uint32_t type) {
  switch (type) {
  case PARAMETER_REAL: return "real";
  case PARAMETER_BOOLEAN: return "boolean";
  case PARAMETER_CHOICE: return "choice";
  default: return "integer";
  }
}

const struct segment_parameter *parameter_named(const struct segment_file *segment,
                                                const char *name) {
  FOR_EACH(const struct segment_parameter, parameter, segment->parameters) {
    if (g_str_equal(parameter->name, name)) return parameter;
  }
  return NULL;
}

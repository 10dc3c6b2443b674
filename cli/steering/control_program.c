/* Checks and sends the changes to the program itself: its schedule, its team and its parameters.
 * A value must suit every process that it concerns. */
#include "cli/live/targets.h"
#include "cli/steering/control.h"
#include "cli/steering/delivery.h"
#include "nvmodel/segments/settings.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#define NO_OPENMP "no running process uses OpenMP, so there is no %s to change"

static bool read_integer(const char *text, int64_t least, int64_t most, int64_t *value) {
  return least <= most && g_ascii_string_to_signed(text, 10, least, most, value, NULL);
}

static bool uses_openmp(const GPtrArray *targets) {
  for (unsigned i = 0; i < targets->len; i++)
    if (targets_has_openmp(targets->pdata[i])) return true;
  return false;
}

static uint32_t schedule_named(const char *name) {
  for (uint32_t kind = SCHEDULE_STATIC; name && schedule_name(kind); kind++)
    if (g_ascii_strcasecmp(name, schedule_name(kind)) == 0) return kind;
  return 0;
}

enum steer_outcome steer_schedule(struct steering *steering, const char *schedule) {
  g_auto(GStrv) parts = g_strsplit(schedule, ",", 2);
  struct control_order order = {.kind = ORDER_SCHEDULE, .number = schedule_named(parts[0])};
  if (!order.number)
    return refuse(steering, "there is no schedule '%s'; use static, dynamic, guided or auto",
                  schedule);
  if (parts[1] && order.number == SCHEDULE_AUTO)
    return refuse(steering, "the schedule 'auto' takes no chunk; leave it out");
  if (parts[1] && !read_integer(g_strstrip(parts[1]), 1, INT_MAX, &order.value.integer))
    return refuse(steering, "a chunk is a whole number from 1 to %d, not '%s'", INT_MAX, parts[1]);
  g_autoptr(GPtrArray) targets = targets_read(steering->folder);
  if (!uses_openmp(targets)) return refuse(steering, NO_OPENMP, "schedule");
  return deliver(steering, &order, 1);
}

/* Zero if no process has started a region. */
static uint32_t smallest_own_team(const GPtrArray *targets) {
  uint32_t smallest = 0;
  for (unsigned i = 0; i < targets->len; i++) {
    uint32_t own = targets_state(targets->pdata[i])->own_threads;
    if (own && (!smallest || own < smallest)) smallest = own;
  }
  return smallest;
}

enum steer_outcome steer_threads(struct steering *steering, const char *count, bool force) {
  struct control_order order = {.kind = ORDER_THREADS, .number = force};
  if (!read_integer(count, 1, CONTROL_MOST_THREADS, &order.value.integer))
    return refuse(steering, "a team has 1 to %d threads, not '%s'", CONTROL_MOST_THREADS, count);
  g_autoptr(GPtrArray) targets = targets_read(steering->folder);
  if (!uses_openmp(targets)) return refuse(steering, NO_OPENMP, "team");
  uint32_t own = smallest_own_team(targets);
  if (!force && !own && order.value.integer > 1)
    return refuse(steering, "the program's own team size is unknown until its first parallel "
                            "region; try again then, or add --force");
  if (!force && own && order.value.integer > own)
    return refuse(steering,
                  "%s threads is out of range: the program chose %u, and may have sized arrays "
                  "for so many; add --force if it has not",
                  count, own);
  return deliver(steering, &order, 1);
}

static bool read_word(const char *text, const char *words, int64_t *index) {
  g_auto(GStrv) each = g_strsplit(words, "|", -1);
  for (*index = 0; each[*index]; ++*index)
    if (g_str_equal(each[*index], text)) return true;
  return false;
}

static bool read_real(const char *text, const struct segment_parameter *parameter, double *value) {
  char *end;
  *value = g_ascii_strtod(text, &end);
  return end != text && !*end && !errno && *value >= parameter->least.real &&
         *value <= parameter->most.real;
}

static bool read_value(const char *text, const struct segment_parameter *parameter,
                       union control_value *value) {
  switch (parameter->type) {
  case PARAMETER_REAL: return read_real(text, parameter, &value->real);
  case PARAMETER_CHOICE: return read_word(text, parameter->choices, &value->integer);
  case PARAMETER_BOOLEAN:
    if (!read_word(text, "false|true|off|on|no|yes|0|1", &value->integer)) return false;
    value->integer %= 2;
    return true;
  default:
    return read_integer(text, parameter->least.integer, parameter->most.integer, &value->integer);
  }
}

static enum steer_outcome refuse_value(struct steering *steering, const char *text,
                                       const struct segment_parameter *parameter) {
  const char *name = parameter->name;
  if (parameter->type == PARAMETER_BOOLEAN)
    return refuse(steering, "'%s' takes true or false, not '%s'", name, text);
  if (parameter->type == PARAMETER_CHOICE)
    return refuse(steering, "'%s' takes one of %s, not '%s'", name, parameter->choices, text);
  g_autofree char *least = setting_of_parameter(parameter->type, parameter->least, NULL);
  g_autofree char *most = setting_of_parameter(parameter->type, parameter->most, NULL);
  return refuse(steering, "'%s' takes a %snumber from %s to %s, not '%s'", name,
                parameter->type == PARAMETER_REAL ? "" : "whole ", least, most, text);
}

enum steer_outcome steer_set(struct steering *steering, const char *name, const char *value) {
  g_autoptr(GPtrArray) targets = targets_read(steering->folder);
  struct control_order order = {.kind = ORDER_SET};
  for (unsigned i = 0; i < targets->len; i++) {
    const struct segment_parameter *parameter = targets_parameter(targets->pdata[i], name);
    union control_value read;
    if (!parameter) continue;
    if (!read_value(value, parameter, &read)) return refuse_value(steering, value, parameter);
    if (order.number && (order.number != parameter->type || order.value.integer != read.integer))
      return refuse(steering, "the processes mean different things by '%s'; expose it alike", name);
    order.number = parameter->type;
    order.value = read;
  }
  if (!order.number)
    return refuse(steering, "the program exposes no parameter '%s'; 'status' lists its own", name);
  g_strlcpy(order.text, name, sizeof order.text);
  return deliver(steering, &order, 1);
}

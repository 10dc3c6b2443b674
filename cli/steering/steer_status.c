/* Prints each process's settings, and its parameters with their types and ranges. */
#include "cli/steering/steer_status.h"

#include "cli/live/targets.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/model/nouns.h"
#include "nvmodel/segments/settings.h"
#include "viewer/data/json.h"
#include "viewer/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static char *value_text(const struct segment_parameter *parameter, union control_value value) {
  return setting_of_parameter(parameter->type, value, parameter->choices);
}

G_GNUC_PRINTF(1, 2) static void write_line(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *printable = text_printable(line);
  puts(printable);
}

static void write_parameter(const struct segment_parameter *parameter) {
  g_autofree char *value = value_text(parameter, parameter->value);
  g_autofree char *least = value_text(parameter, parameter->least);
  g_autofree char *most = value_text(parameter, parameter->most);
  if (parameter->type == PARAMETER_BOOLEAN)
    write_line("  set %s %s (boolean)", parameter->name, value);
  else if (parameter->type == PARAMETER_CHOICE)
    write_line("  set %s %s (choice of %s)", parameter->name, value, parameter->choices);
  else
    write_line("  set %s %s (%s, %s to %s)", parameter->name, value,
               parameter_type_name(parameter->type), least, most);
}

static void write_target(const struct segment_file *target) {
  const struct segment_steering *state = targets_state(target);
  g_autofree char *level = setting_of_level(state->level, state->focus);
  g_autofree char *schedule = setting_of_schedule(state->schedule, state->chunk);
  g_autofree char *rank = g_strdup_printf(", rank %d", target->header.rank);
  write_line("%s (PID %d%s)", file_name(segment_program(target)), target->header.pid,
             target->header.rank_count ? rank : "");
  write_line("  measurement: %s", level);
  if (*state->phase) write_line("  phase %s", state->phase);
  if (state->threads) write_line("  schedule %s", schedule);
  if (state->threads) write_line("  threads %u (1 to %u)", state->threads, state->own_threads);
  FOR_EACH(struct segment_parameter, parameter, target->parameters)
  if (parameter->type) write_parameter(parameter);
}

void steer_status_write_text(const GPtrArray *targets) {
  for (unsigned i = 0; i < targets->len; i++) write_target(targets->pdata[i]);
}

/* Empty text is null. */
static void write_json_text(const char *before, const char *text) {
  fputs(before, stdout);
  if (*text)
    text_write_json(stdout, text, strlen(text));
  else
    fputs("null", stdout);
}

static void write_json_value(const char *before, const struct segment_parameter *parameter,
                             union control_value value) {
  g_autofree char *text = value_text(parameter, value);
  if (parameter->type == PARAMETER_CHOICE)
    write_json_text(before, text);
  else
    printf("%s%s", before,
           parameter->type == PARAMETER_REAL && !isfinite(value.real) ? "null" : text);
}

static void write_json_parameter(const struct segment_parameter *parameter) {
  write_json_text("{\"name\": ", parameter->name);
  write_json_text(", \"type\": ", parameter_type_name(parameter->type));
  write_json_value(", \"value\": ", parameter, parameter->value);
  if (parameter->type == PARAMETER_CHOICE) {
    g_auto(GStrv) choices = g_strsplit(parameter->choices, "|", -1);
    fputs(", \"choices\": [", stdout);
    for (char **choice = choices; *choice; choice++)
      write_json_text(choice == choices ? "" : ", ", *choice);
    putchar(']');
  } else if (parameter->type != PARAMETER_BOOLEAN) {
    write_json_value(", \"least\": ", parameter, parameter->least);
    write_json_value(", \"most\": ", parameter, parameter->most);
  }
  putchar('}');
}

static void write_json_team(const struct segment_steering *state) {
  g_autofree char *schedule = setting_of_schedule(state->schedule, state->chunk);
  write_json_text(", \"schedule\": ", state->threads ? schedule : "");
  if (state->threads)
    printf(", \"threads\": %u, \"most_threads\": %u", state->threads, state->own_threads);
  else
    fputs(", \"threads\": null, \"most_threads\": null", stdout);
}

static void write_json_target(const struct segment_file *target) {
  const struct segment_steering *state = targets_state(target);
  g_autofree char *level = setting_of_level(state->level, "");
  printf("{\"pid\": %d, \"rank\": %d", target->header.pid, target->header.rank);
  write_json_text(", \"program\": ", segment_program(target));
  write_json_text(", \"measurement\": ", level);
  write_json_text(", \"focus\": ", state->focus);
  write_json_text(", \"phase\": ", state->phase);
  write_json_team(state);
  printf(", \"regions\": %" PRIu64 ", \"points\": %" PRIu64 ", \"parameters\": [",
         state->totals.regions, state->totals.points);
  unsigned written = 0;
  FOR_EACH(struct segment_parameter, parameter, target->parameters) {
    if (!parameter->type) continue;
    if (written++) fputs(", ", stdout);
    write_json_parameter(parameter);
  }
  fputs("]}", stdout);
}

void steer_status_write_json(const GPtrArray *targets) {
  json_begin(stdout, NULL);
  json_add_key(stdout, "processes");
  putchar('[');
  for (unsigned i = 0; i < targets->len; i++) {
    if (i) fputs(", ", stdout);
    write_json_target(targets->pdata[i]);
  }
  puts("]}");
}

/* Reads the changes in a segment, and sets the totals before each against those after. */
#include "nvmodel/writer/change_rows.h"

#include "nvmodel/segments/changes.h"
#include "nvmodel/segments/settings.h"

static const struct segment_change *change_at(const struct segment_file *segment, unsigned i) {
  return &g_array_index(segment->changes, struct segment_change, i);
}

static const char *kind_of(const struct segment_change *change) {
  switch (change->kind) {
  case ORDER_LEVEL: return "measurement";
  case ORDER_PHASE: return "phase";
  case ORDER_SCHEDULE: return "schedule";
  case ORDER_THREADS: return "threads";
  case ORDER_ADVICE: return "io";
  default: return "parameter";
  }
}

static char *describe(const struct segment_file *segment, const struct segment_change *change,
                      const struct control_setting *setting) {
  const struct segment_parameter *parameter = parameter_named(segment, setting->text);
  switch (change->kind) {
  case ORDER_LEVEL: return setting_of_level(setting->number, setting->text);
  case ORDER_PHASE: return g_strdup(*setting->text ? setting->text : "none");
  case ORDER_SCHEDULE: return setting_of_schedule(setting->number, setting->value.integer);
  case ORDER_THREADS: return setting_of_parameter(PARAMETER_INT, setting->value, NULL);
  case ORDER_ADVICE:
    return g_strdup(advice_name(setting->number) ? advice_name(setting->number) : "as it was");
  default:
    return setting_of_parameter(setting->number, setting->value,
                                parameter ? parameter->choices : NULL);
  }
}

static bool follows_at_once(const struct segment_file *segment, unsigned i) {
  const struct control_totals *a = &change_at(segment, i - 1)->totals;
  const struct control_totals *b = &change_at(segment, i)->totals;
  return growth(a->time, b->time) < SAME_MOMENT;
}

static struct control_totals between(struct control_totals from, struct control_totals to) {
  return (struct control_totals){growth(from.time, to.time),
                                 growth(from.thread_time, to.thread_time),
                                 growth(from.wait_time, to.wait_time),
                                 growth(from.regions, to.regions), growth(from.points, to.points)};
}

static struct control_totals stretch_before(const struct segment_file *segment, unsigned i) {
  while (i > 0 && follows_at_once(segment, i)) i--;
  if (change_time(segment, change_at(segment, i)) == segment->header.start_time)
    return (struct control_totals){0};
  struct control_totals start = {.time = segment->header.start_time};
  return between(i ? change_at(segment, i - 1)->totals : start, change_at(segment, i)->totals);
}

static struct control_totals stretch_after(const struct segment_file *segment, unsigned i) {
  unsigned count = segment->changes->len;
  while (i + 1 < count && follows_at_once(segment, i + 1)) i++;
  struct control_totals end = {0};
  if (i + 1 < count)
    end = change_at(segment, i + 1)->totals;
  else if (segment->steering->len)
    end = g_array_index(segment->steering, struct segment_steering, 0).totals;
  return between(change_at(segment, i)->totals, end);
}

/* MPI's waits are told from its work by the records, of which a pause has none. */
static struct sql_value waiting(const struct segment_file *segment, struct control_totals stretch,
                                uint64_t start) {
  bool is_unknown =
      segment->header.rank_count &&
      changes_paused_seconds(segment, start, start + stretch.time) * 1e9 > SAME_MOMENT;
  return is_unknown ? sql_null() : sql_real(stretch.wait_time / 1e9);
}

#define STRETCH_VALUES(totals, start)                                                              \
  sql_real((totals).time / 1e9), sql_real((totals).thread_time / 1e9),                             \
      waiting(segment, totals, start), sql_integer((totals).regions), sql_integer((totals).points)

void change_rows_write(struct sql_output *output, int64_t process,
                       const struct segment_file *segment) {
  for (unsigned i = 0; i < segment->changes->len; i++) {
    const struct segment_change *change = change_at(segment, i);
    struct control_totals before = stretch_before(segment, i), after = stretch_after(segment, i);
    g_autofree char *old = describe(segment, change, &change->before);
    g_autofree char *new = describe(segment, change, &change->after);
    SQL_INSERT(
        output, "change", sql_integer(process),
        sql_real(seconds_into(segment, change_time(segment, change))), sql_text(kind_of(change)),
        sql_text(change->kind == ORDER_SET || change->kind == ORDER_ADVICE ? change->after.text
                                                                           : kind_of(change)),
        sql_text(old), sql_text(new), STRETCH_VALUES(before, change->totals.time - before.time),
        STRETCH_VALUES(after, change->totals.time));
  }
}

/* Says what each `$NAME` stands for. */
#include "nvmodel/definitions/expansion.h"

#include "nvmodel/definitions/assumptions.h"
#include "nvmodel/definitions/machine.h"
#include "nvmodel/definitions/metrics.h"
#include "nvmodel/definitions/thresholds.h"

#include <glib.h>
#include <string.h>

#define NAMED(definition) {#definition, definition}
#define ASSUMED(name, value) {#name, value},

static const struct {
  const char *name;
  double value;
} numbers[] = {NAMED(CACHE_LINE_BYTES),
               NAMED(PAGE_BYTES),
               NAMED(FEW_SAMPLES),
               NAMED(MAIN_CAUSE_SHARE),
               NAMED(REPEATED_BYTES_PER_BYTE),
               NAMED(MINOR_SEVERITY),
               NAMED(LEAST_SURE_CONFIDENCE),
               NAMED(MANY_EVENTS),
               NAMED(SMALL_WRITE_BYTES),
               NAMED(MORE_WORK_RATIO),
               NAMED(FEWEST_SHARING_SAMPLES),
               NAMED(CHURN_RATIO),
               NAMED(HUGE_PAGE_ARRAY_BYTES),
               NAMED(MOST_THREAD_COSTS),
               NAMED(MOST_THREAD_BINS),
               NAMED(TIME_PARTS),
               EACH_ASSUMPTION(ASSUMED)};

static const struct {
  const char *name;
  verb_group verbs;
} groups[] = {NAMED(ACCESS_VERBS),    NAMED(CONTROL_VERBS),   NAMED(STALL_VERBS),
              NAMED(SAMPLED_VERBS),   NAMED(PAGING_VERBS),    NAMED(FILE_VERBS),
              NAMED(MESSAGE_VERBS),   NAMED(TRANSFER_VERBS),  NAMED(THREAD_WAIT_VERBS),
              NAMED(TEAM_WAIT_VERBS), NAMED(RANK_WAIT_VERBS), NAMED(BUSY_WAIT_VERBS),
              NAMED(STANDBY_VERBS),   NAMED(RESTING_VERBS),   NAMED(TOUCH_VERBS),
              NAMED(MOMENT_VERBS)};

static const char *const cost_columns[] = {
    [UNIT_SECONDS] = "seconds", [UNIT_BYTES] = "bytes", [UNIT_COUNT] = "count"};

static void append_verbs(GString *sql, verb_group verbs) {
  for (int verb = 0; verbs; verb++, verbs >>= 1)
    if (verbs & 1)
      g_string_append_printf(sql, "'%s'%s", cost_verbs[verb].name, verbs > 1 ? ", " : "");
}

/* Over `cost c` and `verb v`. The two groups that are columns of `verb` are quickest read there. */
static void append_column(GString *sql, const struct metric *metric) {
  const char *column = cost_columns[metric->unit];
  if (metric->verbs == ALL_VERBS) {
    g_string_append_printf(sql, "c.%s", column);
    return;
  }
  if (metric->verbs == WAIT_VERBS || metric->verbs == SAMPLED_VERBS) {
    g_string_append(sql, metric->verbs == WAIT_VERBS ? "iif(v.is_wait" : "iif(v.is_sampled");
  } else {
    bool is_one = !(metric->verbs & (metric->verbs - 1));
    g_string_append(sql, is_one ? "iif(v.name = " : "iif(v.name IN (");
    append_verbs(sql, metric->verbs);
    g_string_append(sql, is_one ? "" : ")");
  }
  g_string_append_printf(sql, metric->is_whole ? ", CAST(c.%s AS INTEGER)" : ", c.%s", column);
  g_string_append(sql, metric->is_whole || metric->unit == UNIT_BYTES ? ", 0)" : ", 0.0)");
}

static void append_metrics(GString *sql, bool as_rows) {
  for (const struct metric *metric = metrics; metric < metrics + METRIC_COUNT; metric++) {
    if (metric->is_derived) continue;
    if (metric > metrics) g_string_append(sql, ",\n  ");
    if (as_rows) {
      g_string_append_printf(sql, "('%s', '%s', '%s', '%s', '%s')", metric->name, metric->title,
                             cost_columns[metric->unit], metric->measured ? metric->measured : "",
                             metric->samples ? metric->samples : "");
    } else {
      append_column(sql, metric);
      g_string_append_printf(sql, " AS %s", metric->name);
    }
  }
}

static void append_measured(GString *sql, const char *capitals) {
  g_autofree char *name = g_ascii_strdown(capitals, -1);
  const struct metric *metric = metric_named(name);
  if (metric && metric->measured) g_string_append_printf(sql, "m.%s", metric->measured);
}

/* Appends nothing if there is none. */
static void append_definition(GString *sql, const char *name) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
    if (g_str_equal(numbers[i].name, name))
      g_string_append(sql, g_ascii_formatd(digits, sizeof digits, "%.15g", numbers[i].value));
  for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
    if (g_str_equal(groups[i].name, name)) append_verbs(sql, groups[i].verbs);
  if (g_str_has_prefix(name, "HAS_")) append_measured(sql, name + strlen("HAS_"));
  if (g_str_equal(name, "METRIC_COLUMNS")) append_metrics(sql, false);
  if (g_str_equal(name, "METRIC_ROWS")) append_metrics(sql, true);
  /* Times within a run count from the start of its first process, on the monotonic clock. */
  if (g_str_equal(name, "TIME_ORIGIN"))
    g_string_append(sql, "(SELECT min(history_start) FROM thread)");
}

char *definitions_expand(const char *text) {
  GString *sql = g_string_new(NULL);
  for (const char *dollar; (dollar = strchr(text, '$'));) {
    g_autofree char *name = g_strndup(dollar + 1, strspn(dollar + 1, G_CSET_A_2_Z "_"));
    size_t length = g_string_append_len(sql, text, dollar - text)->len;
    append_definition(sql, name);
    if (sql->len == length) g_string_append_printf(sql, "$%s", name);
    text = dollar + 1 + strlen(name);
  }
  return g_string_free(g_string_append(sql, text), FALSE);
}

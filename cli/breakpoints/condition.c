/* Cuts a condition at its last `>`, since a name may have one too. */
#include "cli/breakpoints/condition.h"

#include "cli/usage/message.h"
#include "viewer/reports/answer_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EXAMPLE "as in 'page_faults of flux > 1000'"

static void check_metric(const struct condition *condition, const char *name, const char *events) {
  g_auto(GStrv) names = g_regex_split_simple("\\s*,\\s*", events ? events : "", G_REGEX_RAW, 0);
  if (condition->metric || !events || g_strv_contains((const char *const *)names, name)) return;
  die(STATUS_USAGE, "there is no metric '%s'; see 'parlance ask --help', or add --event %s", name,
      name);
}

struct condition condition_read(const char *text, const char *events) {
  const char *sign = strrchr(text, '>');
  if (!sign) die(STATUS_USAGE, "a condition is QUESTION > VALUE, " EXAMPLE);
  struct condition condition = {.text = text};
  g_autofree char *value = g_strstrip(g_strdup(sign + 1));
  char *end;
  condition.limit = g_ascii_strtod(value, &end);
  if (end == value || *end || value[strspn(value, "0123456789.eE+-")] || !(condition.limit >= 0) ||
      !isfinite(condition.limit))
    die(STATUS_USAGE,
        "'%s' is no limit; put a plain number of seconds, bytes or events after '>', " EXAMPLE,
        value);
  g_autofree char *start = g_strndup(text, (size_t)(sign - text));
  const char *question = g_intern_string(start);
  struct question_fault fault;
  if (!question_parse(question, &condition.question, &fault)) {
    say("%s", fault.message);
    if (fault.is_placed) answer_report_point_at(stderr, question, fault.at);
    exit(STATUS_USAGE);
  }
  g_autofree char *name = span_text(question, condition.question.metric);
  condition.metric = metric_named(name);
  check_metric(&condition, name, events);
  return condition;
}

static int column_named(sqlite3_stmt *rows, const char *name) {
  int column = sqlite3_column_count(rows) - 1;
  while (column > 0 && strcmp(sqlite3_column_name(rows, column), name) != 0) column--;
  return column;
}

static void read_value(const struct answer *answer, struct outcome *outcome) {
  sqlite3_stmt *rows = answer->rows ? answer->rows : answer->total;
  if (sqlite3_step(rows) != SQLITE_ROW ||
      sqlite3_column_type(rows, column_named(rows, "value")) == SQLITE_NULL)
    return;
  outcome->value = sqlite3_column_double(rows, column_named(rows, "value"));
  outcome->figure = g_strdup_printf(
      "%s%.*f%s%s", sqlite3_column_int(rows, column_named(rows, "exact")) ? "" : "about ",
      answer->metric->unit == UNIT_SECONDS ? 3 : 0, outcome->value, answer->rows ? ", for " : "",
      answer->rows && sql_text_at(rows, 0) ? sql_text_at(rows, 0) : "");
}

bool condition_holds(const struct condition *condition, sqlite3 *profile, struct outcome *outcome) {
  struct answer answer;
  struct question_fault fault;
  g_free(outcome->figure);
  g_free(outcome->fault);
  *outcome = (struct outcome){.value = NAN};
  if (answer_prepare(&answer, profile, &condition->question, &fault))
    read_value(&answer, outcome);
  else
    outcome->fault = fault.message;
  answer_clear(&answer);
  return outcome->value > condition->limit;
}

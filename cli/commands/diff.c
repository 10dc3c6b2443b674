/* `parlance diff`: says what changed between two runs. */
#include "cli/live/subject.h"
#include "cli/profiles/files.h"
#include "cli/profiles/rotation.h"
#include "cli/profiles/saving.h"
#include "cli/usage/listing.h"
#include "cli/usage/message.h"
#include "nvmodel/comparison/comparison.h"
#include "nvmodel/profile/sharing.h"
#include "viewer/reports/diff/diff_report.h"

#include <math.h>
#include <string.h>

enum { TEXT_ROWS = 6 };

static const struct command_option metric_option = {.name = "metric",
                                                    .value = "METRIC",
                                                    .kind = VALUE_CHOICE,
                                                    .choices = CHOICES(COMPARED_METRICS),
                                                    .help = "what to compare"};
static const struct command_option fail_above_option = {
    .name = "fail-above",
    .value = "PERCENT",
    .help = "end with status 3 if the run or a part of it grew significantly, and by more"};
static const struct command_option diff_format_option = {
    .name = "format",
    .value = "FORMAT",
    .kind = VALUE_CHOICE,
    .choices = CHOICES([DIFF_TEXT] = "text", [DIFF_JSON] = "json", [DIFF_CSV] = "csv",
                       [DIFF_HTML] = "html"),
    .help = "how to print it"};
static const struct command_option output_option =
    FILE_OUTPUT("the file to write; its ending may choose the format");

/* Unlike a share, growth may be above 100 %. A bare 0.05 could mean either, so it is refused. */
static double parse_limit(const char *text) {
  char *end;
  double percent = g_ascii_strtod(text, &end);
  bool is_number = end > text && end == text + strspn(text, "0123456789.");
  bool has_sign = g_str_equal(end + (*end == ' '), "%");
  if (!is_number || !(has_sign || (!*end && (percent == 0 || percent >= 1))))
    die(STATUS_USAGE, "'%s' is no percentage; write it as in 5%% or 0.5%%", text);
  return percent / 100;
}

static enum diff_format choose_format(const struct arguments *arguments) {
  const char *output = option_text(arguments, &output_option);
  const char *dot = output ? strrchr(output, '.') : NULL, *name;
  if (dot && !option_is_given(arguments, &diff_format_option))
    for (int i = 0; (name = command_choice_at(&diff_format_option, i)); i++)
      if (g_ascii_strcasecmp(dot + 1, name) == 0) return (enum diff_format)i;
  return (enum diff_format)option_choice(arguments, &diff_format_option);
}

static struct diff_request read_request(const struct arguments *arguments) {
  enum diff_format format = choose_format(arguments);
  bool is_brief = format == DIFF_TEXT && !option_is_given(arguments, &top_option);
  const char *metric = metric_option.choices[option_choice(arguments, &metric_option)];
  return (struct diff_request){metric_named(metric), format,
                               is_brief ? TEXT_ROWS : listing_request(arguments, 0).top};
}

static sqlite3 *compare(char **operands, const struct metric *metric) {
  unsigned count = g_strv_length(operands);
  if (count > 2) die(STATUS_USAGE, "diff takes two profiles, not %u; name OLD and NEW", count);
  g_autofree char *new_path = subject_choose_file(count ? operands[count - 1] : NULL);
  struct compared_run new = {new_path, files_open_profile(new_path)};
  g_autofree char *old_path = count == 2 ? g_strdup(operands[0]) : rotation_predecessor(new_path);
  if (!old_path)
    die(STATUS_FAILED, "'%s' has no earlier run; run the program again, or name OLD and NEW",
        new_path);
  struct compared_run old = {old_path, files_open_profile(old_path)};
  char *error = NULL;
  sqlite3 *comparison = comparison_make(old, new, metric, &error);
  if (!comparison) die(STATUS_FAILED, "%s", error);
  sqlite3_close(old.profile);
  sqlite3_close(new.profile);
  return comparison;
}

/* A check that compared nothing must not pass. */
static void require_measured(sqlite3 *comparison) {
  g_autoptr(Rows) gaps =
      files_query(comparison, "SELECT text FROM warnings WHERE kind = 'not-measured'");
  if (gaps->count) die(STATUS_FAILED, "%s", rows_text(gaps, 0, "text"));
}

static void say_warnings(sqlite3 *comparison) {
  g_autoptr(Rows) warnings = files_query(comparison, "SELECT text FROM warnings");
  for (int row = 0; row < warnings->count; row++)
    say("warning: %s", rows_text(warnings, row, "text"));
}

/* A page gets passed on. It still shows that the commands or the hosts differed. */
static void leave_out_private_facts(sqlite3 *comparison) {
  static const char sql[] =
      "UPDATE side_fact AS f SET value = printf('%s (%s)', iif(name = 'host', 'left out',"
      "  without_arguments(value, (SELECT value FROM side_fact WHERE name = 'program' AND age = "
      "f.age))), age) "
      "WHERE name IN (SELECT name FROM facts WHERE name IN ('command', 'host') AND old IS NOT new)";
  sharing_define_functions(comparison);
  if (sqlite3_exec(comparison, sql, NULL, NULL, NULL) != SQLITE_OK)
    die(STATUS_FAILED, "cannot make the page: %s", sqlite3_errmsg(comparison));
}

static int write_report(sqlite3 *comparison, const struct diff_request *request, const char *path) {
  static const char signature[] =
      "<!doctype html>.{0,500}<title>Parlance: two runs|\\{\"schema\": 1, \"view\": \"diff\"|"
      "kind,name,array,function,file,line,change,|[^\\n]*\\s->\\s.*(significant change|nothing to "
      "compare)";
  bool is_page = request->format == DIFF_HTML;
  struct draft draft = {.out = stdout};
  if (path || is_page) draft_begin(&draft, "no memory for the report; leave out -o");
  if (is_page) leave_out_private_facts(comparison);
  char *error = NULL;
  if (!diff_report_write(draft.out, comparison, request, &error)) die(STATUS_FAILED, "%s", error);
  if (draft.out == stdout) return finish_output();
  if (is_page) draft_leave_out_homes(&draft);
  const char *contents =
      is_page || request->format == DIFF_CSV
          ? "names and paths, but no host or arguments"
          : "names and paths, and may hold the runs' hosts, and their commands with arguments";
  return draft_save(&draft, (struct destination){path ? path : "-", signature, NULL, contents});
}

/* What came has no growth of its own, and counts through the total. */
static bool exceeds(sqlite3 *comparison, const char *metric, double limit) {
  g_autoptr(Rows) worst = files_query(
      comparison,
      "SELECT iif(kind = 'run', 'the run', iif(kind IN ('loop', 'construct'), "
      "  printf('the %s at %s:%d', name, file, line), kind || ' ' || name)) AS what, growth "
      "FROM changes WHERE significant AND change = 'grew' AND kind <> 'finding' "
      "ORDER BY growth DESC NULLS FIRST, kind <> 'array' LIMIT 1");
  double growth = rows_number(worst, 0, "growth");
  if (!worst->count || growth <= limit) return false;
  g_autofree char *amount =
      isnan(growth) ? g_strdup("from nothing") : g_strdup_printf("by %.4g %%", 100 * growth);
  say("%s of %s grew %s, which is above %g %%", metric, rows_text(worst, 0, "what"), amount,
      100 * limit);
  return true;
}

static int diff(const struct arguments *arguments) {
  const char *fail_above = option_text(arguments, &fail_above_option);
  const char *output = option_text(arguments, &output_option);
  double limit = fail_above ? parse_limit(fail_above) : 0;
  struct diff_request request = read_request(arguments);
  sqlite3 *comparison = compare(arguments->operands, request.metric);
  if (fail_above || option_is_given(arguments, &metric_option)) require_measured(comparison);
  if (output || request.format != DIFF_TEXT) say_warnings(comparison);
  int status = write_report(comparison, &request, output);
  if (!status && fail_above && exceeds(comparison, request.metric->name, limit))
    status = STATUS_ABOVE_LIMIT;
  sqlite3_close(comparison);
  return status;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "say what changed between two runs",
    .synopsis = "[[OLD] NEW] [OPTIONS]",
    .description = "NEW is by default the newest profile here, and OLD the one that 'parlance run' "
                   "kept when it wrote NEW. Text shows the first 6 rows of each kind.",
    .operands = OPERANDS_OPTIONAL,
    .operand_kind = VALUE_PROFILE,
    .options = OPTIONS(&metric_option, &fail_above_option, &diff_format_option, &top_option,
                       &output_option),
    .examples =
        DEFINITIONS({"parlance diff", "compare the newest run with the one before it"},
                    {"parlance diff old.parlance new.parlance --metric bytes --fail-above 5%",
                     "fail a CI job if the program reads and writes more"}),
    .run = diff,
};

/* Puts a view's rows together with what the profile says about the run. */
#include "viewer/reports/report.h"

#include "nvmodel/scaling/clusters.h"
#include "nvmodel/units/units.h"
#include "viewer/data/json.h"
#include "viewer/data/trace.h"
#include "viewer/reports/coverage.h"
#include "viewer/reports/overhead.h"
#include "viewer/terminal/table.h"

#include <string.h>

enum { SUMMARY_ARRAYS = 5, MANY_THREADS = 8 };

struct report {
  const struct report_request *request;
  struct rows *rows;
  struct rows *run; /* this and the rest are NULL for a binary's map */
  struct rows *notes;
  struct rows *coverage;
};

static bool check_level(sqlite3 *profile, const char *level, char **error) {
  g_autoptr(Rows) levels = rows_query(
      profile, "SELECT DISTINCT sentence_level AS name FROM noun WHERE sentence_level NOT NULL",
      error);
  if (!levels) return false;
  g_autoptr(GString) names = g_string_new("source, runtime, machine");
  for (int row = 0; row < levels->count; row++) {
    if (rows_is(levels, row, "name", level)) return true;
    g_string_append_printf(names, ", %s", rows_text(levels, row, "name"));
  }
  *error = g_strdup_printf("there is no level '%s'; use one of: %s", level, names->str);
  return false;
}

static bool load_profile(struct report *report, sqlite3 *profile, char **error) {
  const struct report_request *request = report->request;
  const char *level = request->view == &declared_level_view ? request->level : NULL;
  return (!level || check_level(profile, level, error)) &&
         (strcmp(request->view->name, "critical-path") != 0 || trace_require(profile, error)) &&
         (strcmp(request->view->name, "groups") != 0 || clusters_find(profile, error)) &&
         (report->run = rows_query(profile, "SELECT * FROM run", error)) &&
         (report->notes = rows_query(profile, "SELECT * FROM notes", error)) &&
         (report->coverage = rows_query(profile, COVERAGE_SQL, error)) &&
         (report->rows = rows_of_view(profile, request->view, level, request->sort, error));
}

static void clear_report(struct report *report) {
  rows_free(report->rows);
  rows_free(report->run);
  rows_free(report->notes);
  rows_free(report->coverage);
}

static int row_count(const struct report *report) {
  return table_count_rows(report->request->view, report->rows);
}

static void append_count(GString *line, double count, const char *noun) {
  if (count >= 0) g_string_append_printf(line, ", %.0f %s%s", count, noun, count == 1 ? "" : "s");
}

/* As in "2.5 s, 2 threads, 1250 samples; percentages are of 4.9 s of thread time". */
static char *describe_run(const struct rows *run, bool has_shares) {
  g_autofree char *elapsed = units_seconds(MAX(rows_number(run, 0, "seconds"), 0));
  GString *line = g_string_new(elapsed);
  double processes = rows_number(run, 0, "processes");
  if (processes > 1) g_string_append_printf(line, ", %.0f processes", processes);
  append_count(line, rows_number(run, 0, "threads"), "thread");
  append_count(line, rows_number(run, 0, "samples"), "sample");
  if (has_shares && rows_number(run, 0, "samples") > 0) {
    g_autofree char *total = units_seconds(rows_number(run, 0, "thread_seconds"));
    g_string_append_printf(line, "; 100 %% is %s of thread time", total);
  }
  return g_string_free(line, FALSE);
}

static bool has_shares(const struct view *view) {
  for (const struct column *column = view->columns; column->title; column++)
    if (column->kind == COLUMN_SHARE) return true;
  return false;
}

static void write_title(const struct terminal *terminal, const struct report *report) {
  const char *command = rows_text(report->run, 0, "command");
  terminal_write_line(terminal, STYLE_HEADING, command ? command : "");
  g_autofree char *facts = describe_run(report->run, has_shares(report->request->view));
  terminal_write_paragraph(terminal, STYLE_FAINT, facts);
  coverage_write(terminal, report->coverage, report->run);
  overhead_write(terminal, report->run);
  table_write_notes(terminal, report->notes, "note: ");
  fputc('\n', terminal->out);
}

static void write_table(const struct terminal *terminal, const struct report *report) {
  const struct report_request *request = report->request;
  struct table_marks marks = {0};
  table_write(terminal,
              &(struct table_request){request->view, report->rows, request->top, request->sort,
                                      cell_time_scale(report->run)},
              &marks);
  table_write_legend(terminal, marks);
}

static void write_text(FILE *out, const struct report *report) {
  struct terminal terminal = terminal_for(out);
  int count = row_count(report);
  if (report->run) write_title(&terminal, report);
  if (!count) {
    terminal_write_paragraph(&terminal, STYLE_NOTE, report->request->view->when_empty);
    return;
  }
  write_table(&terminal, report);
  if (count > MANY_THREADS && strcmp(report->request->view->name, "threads") == 0)
    terminal_write_paragraph(&terminal, STYLE_FAINT, "--view groups gathers those that are alike");
  table_write_cut(&terminal, report->request->top, count, SEE_TOP_ALL);
}

static void write_json(FILE *out, const struct report *report) {
  json_begin(out, report->request->view->name);
  if (report->notes) {
    json_add_rows(out, "notes", report->notes, 0);
    json_add_rows(out, "coverage", report->coverage, 0);
  }
  json_add_rows(out, "rows", report->rows, report->request->top);
  json_end(out);
}

static void write_report(FILE *out, FILE *aside, const struct report *report) {
  const struct report_request *request = report->request;
  struct terminal remarks = terminal_for(aside);
  if (request->format == FORMAT_CSV) table_write_notes(&remarks, report->notes, "parlance: ");
  if (request->format != FORMAT_TEXT && !row_count(report))
    terminal_printf(&remarks, STYLE_NOTE, "parlance: %s", request->view->when_empty);
  switch (request->format) {
  case FORMAT_TEXT: write_text(out, report); break;
  case FORMAT_JSON: write_json(out, report); break;
  case FORMAT_CSV: rows_write_csv(out, report->rows, request->top); break;
  }
}

bool report_write_profile(FILE *out, FILE *aside, sqlite3 *profile,
                          const struct report_request *request, char **error) {
  struct report report = {.request = request};
  bool loaded = load_profile(&report, profile, error);
  if (loaded) write_report(out, aside, &report);
  clear_report(&report);
  return loaded;
}

bool report_write_map(FILE *out, FILE *aside, sqlite3 *map, const struct report_request *request,
                      char **error) {
  g_autoptr(Rows) rows = rows_of_view(map, request->view, NULL, request->sort, error);
  if (rows) write_report(out, aside, &(struct report){.request = request, .rows = rows});
  return rows != NULL;
}

static void write_summary(FILE *out, const struct report *report) {
  struct terminal terminal = terminal_for(out);
  table_write_notes(&terminal, report->notes, "parlance: ");
  if (row_count(report)) {
    g_autofree char *facts = describe_run(report->run, true);
    terminal_printf(&terminal, STYLE_PLAIN, "parlance: %s", facts);
    write_table(&terminal, report);
    coverage_write(&terminal, report->coverage, report->run);
  } else if (!report->notes->count) {
    terminal_printf(&terminal, STYLE_NOTE, "parlance: %s", report->request->view->when_empty);
  }
  overhead_write(&terminal, report->run);
}

bool report_write_summary(FILE *out, sqlite3 *profile, char **error) {
  struct report_request request = {view_find(profile_views, "arrays"), .top = SUMMARY_ARRAYS};
  struct report report = {.request = &request};
  bool loaded = load_profile(&report, profile, error);
  if (loaded) write_summary(out, &report);
  clear_report(&report);
  return loaded;
}

/* Writes the runs, constructs, arrays and predictions of a study as text, JSON or CSV. */
#include "viewer/reports/scale/scale_report.h"

#include "viewer/data/json.h"
#include "viewer/reports/scale/scale_plot.h"
#include "viewer/terminal/table.h"

#define TEXT(title, key, rank) {title, key, COLUMN_TEXT, rank, BASIS_KNOWN, NULL}
#define FIGURE(title, key, kind, rank) {title, key, kind, rank, BASIS_KNOWN, NULL}
#define SECONDS(title, key, rank) {title, key, COLUMN_SECONDS, rank, BASIS_COUNTED, NULL}
#define PLACE {"at", "file", COLUMN_LOCATION, 1, BASIS_KNOWN, "line"}
#define LOSSES                                                                                     \
  SECONDS("time", "seconds", 0), TEXT("speed-up", "speedup_text", 2),                              \
      SECONDS("lost", "lost_seconds", 2), TEXT("held back by", "why", 1)
#define COMPONENTS                                                                                 \
  SECONDS("serial", "serial_seconds", 4), SECONDS("imbalance", "imbalance_seconds", 5),            \
      SECONDS("sync", "synchronisation_seconds", 7), SECONDS("bandwidth", "bandwidth_seconds", 6), \
      SECONDS("extra", "extra_work_seconds", 8)

static const struct column run_columns[] = {
    TEXT("run", "kind", 0),
    TEXT("size", "size_text", 1),
    FIGURE("threads", "threads", COLUMN_NUMBER, 0),
    SECONDS("time", "seconds", 0),
    FIGURE("from", "low_seconds", COLUMN_SECONDS, 2),
    FIGURE("to", "high_seconds", COLUMN_SECONDS, 2),
    TEXT("speed-up", "speedup_text", 1),
    FIGURE("efficiency", "efficiency", COLUMN_FRACTION, 1),
    {NULL},
};

static const struct column construct_columns[] = {
    TEXT("construct", "name", 0),      PLACE,      LOSSES,
    TEXT("grows as", "power_text", 3), COMPONENTS, {NULL}};

static const struct column array_columns[] = {TEXT("array", "name", 0), PLACE, LOSSES, {NULL}};

static const struct column prediction_columns[] = {TEXT("construct", "name", 0),
                                                   PLACE,
                                                   TEXT("size", "size_text", 2),
                                                   FIGURE("threads", "threads", COLUMN_NUMBER, 0),
                                                   LOSSES,
                                                   COMPONENTS,
                                                   {NULL}};

#define BY_LOSS "round(lost_seconds, 6) DESC, seconds DESC, name, file, line"

const struct view scale_views[] = {
    {"runs", "size, threads, kind", NULL, "", run_columns, NULL},
    {"constructs", BY_LOSS, NULL, "no time was measured", construct_columns, NULL},
    {"arrays", BY_LOSS, NULL, "no time falls on an array", array_columns, NULL},
    {"predictions", "size DESC, threads DESC, seconds DESC, name, file, line", NULL,
     "nothing was predicted; give --predict-threads or --predict-size", prediction_columns, NULL},
    {NULL},
};

enum { RUNS, CONSTRUCTS, ARRAYS, PREDICTIONS };

/* Text has some figures in words, and marks as inexact all that is predicted. */
static struct rows *rows_for_text(sqlite3 *results, const struct view *view, bool is_brief,
                                  char **error) {
  static const char *const extras[] = {
      "kind <> 'predicted' AS exact",
      "iif(size_power NOT NULL, printf('size^%.2f', size_power), NULL) AS power_text", "1 AS exact",
      "0 AS exact"};
  static const char *const briefs[] = {
      "1", "1", "1",
      "(size, threads) = (SELECT size, threads FROM predictions ORDER BY 1 DESC, 2 DESC)"};
  g_autofree char *sql = g_strdup_printf(
      "SELECT *, %s, iif(speedup NOT NULL, printf('%%7.2fx', speedup), NULL) AS speedup_text, "
      "iif((SELECT has_sizes FROM study), printf(iif(size < 1e3, '%%.4g', '%%.0f'), size), NULL) "
      "AS size_text FROM %s WHERE %s ORDER BY %s",
      extras[view - scale_views], view->name, is_brief ? briefs[view - scale_views] : "1",
      view->order);
  return rows_query(results, sql, error);
}

static void write_heading(const struct terminal *terminal, const struct view *view,
                          const struct rows *rows) {
  static const char *const titles[] = {NULL, "Constructs", "Arrays", "Predicted"};
  if (!titles[view - scale_views]) return;
  double threads = rows_number(rows, 0, "threads");
  const char *size = rows_text(rows, 0, "size_text");
  g_autofree char *title =
      g_strdup_printf("%s on %.0f thread%s%s%s", titles[view - scale_views], threads,
                      threads == 1 ? "" : "s", size ? " at size " : "", size ? size : "");
  terminal_write_section(terminal, title);
}

static bool write_table(const struct terminal *terminal, sqlite3 *results, const struct view *view,
                        const struct report_request *request, char **error) {
  g_autoptr(Rows) rows = rows_for_text(results, view, !request->view, error);
  if (!rows) return false;
  int top = view == &scale_views[RUNS] ? 0 : request->top;
  if (!rows->count) {
    if (request->view) terminal_write_paragraph(terminal, STYLE_NOTE, view->when_empty);
    return true;
  }
  if (!request->view) write_heading(terminal, view, rows);
  table_write(terminal, &(struct table_request){.view = view, .rows = rows, .top = top},
              &(struct table_marks){0});
  table_write_cut(terminal, top, rows->count, SEE_TOP_ALL);
  return true;
}

static bool write_text(FILE *out, sqlite3 *results, const struct rows *notes,
                       const struct report_request *request, char **error) {
  struct terminal terminal = terminal_for(out);
  g_autoptr(Rows) study = rows_query(results, "SELECT * FROM study", error);
  if (!study) return false;
  terminal_write_paragraph(&terminal, STYLE_HEADING, rows_text(study, 0, "command"));
  terminal_write_paragraph(
      &terminal, STYLE_FAINT,
      "Times are elapsed; those of constructs and arrays rest on samples. ~ marks a prediction.");
  table_write_notes(&terminal, notes, "note: ");
  fputc('\n', out);
  if (request->view) return write_table(&terminal, results, request->view, request, error);
  for (const struct view *view = scale_views; view->name; view++)
    if (!write_table(&terminal, results, view, request, error)) return false;
  return scale_plot_write_text(&terminal, results, error);
}

bool scale_report_write(FILE *out, FILE *aside, sqlite3 *results,
                        const struct report_request *request, char **error) {
  g_autoptr(Rows) notes = rows_query(results, "SELECT * FROM notes ORDER BY rowid", error);
  if (!notes) return false;
  if (request->format == FORMAT_TEXT) return write_text(out, results, notes, request, error);
  const struct view *view = request->view ? request->view : scale_views;
  g_autoptr(Rows) rows = rows_of_view(results, view, NULL, NULL, error);
  if (!rows) return false;
  if (request->format == FORMAT_CSV) {
    struct terminal remarks = terminal_for(aside);
    table_write_notes(&remarks, notes, "parlance: ");
    rows_write_csv(out, rows, request->top);
    return true;
  }
  json_begin(out, view->name);
  json_add_rows(out, "notes", notes, 0);
  json_add_rows(out, "rows", rows, request->top);
  json_end(out);
  return true;
}

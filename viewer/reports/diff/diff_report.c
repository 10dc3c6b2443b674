/* A comparison as text, JSON or CSV. */
#include "viewer/reports/diff/diff_report.h"

#include "viewer/data/json.h"
#include "viewer/reports/diff/diff_page.h"
#include "viewer/terminal/table.h"

static const struct column fact_columns[] = {
    {"differs", "name", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"old", "old", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"new", "new", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {NULL},
};

static void write_heading(const struct terminal *terminal, const struct diff_tables *tables) {
  terminal_printf(terminal, STYLE_HEADING, "%s -> %s", rows_text(tables->sides, 0, "path"),
                  rows_text(tables->sides, 1, "path"));
  table_write_notes(terminal, tables->warnings, "warning: ");
  if (!tables->facts->count) return;
  fputc('\n', terminal->out);
  struct view view = {.columns = fact_columns};
  table_write(terminal, &(struct table_request){.view = &view, .rows = tables->facts},
              &(struct table_marks){0});
}

static void write_section(const struct terminal *terminal, const struct diff_section *section,
                          int top, struct table_marks *marks) {
  const struct rows *rows = section->rows;
  struct view view = {.columns = section->columns};
  if (!rows->count) return;
  terminal_write_section(terminal, section->title);
  table_write(terminal, &(struct table_request){.view = &view, .rows = rows, .top = top}, marks);
  if (!top || top >= rows->count) return;
  double hidden = rows_total(rows, "significant") - top;
  g_autofree char *some = g_strdup_printf("%.0f of them significant", hidden);
  terminal_printf(terminal, STYLE_FAINT, "%d more, %s; --top all shows them", rows->count - top,
                  hidden > 0 ? some : "within noise");
}

static void write_text(FILE *out, const struct diff_tables *tables, int top) {
  struct terminal terminal = terminal_for(out);
  struct table_marks marks = {0};
  write_heading(&terminal, tables);
  for (int i = 0; i < DIFF_SECTIONS; i++)
    write_section(&terminal, &tables->sections[i], top, &marks);
  table_write_legend(&terminal, marks);
  fputc('\n', out);
  terminal_write_paragraph(&terminal, STYLE_HEADING, tables->verdict);
}

static void write_json(FILE *out, const struct diff_tables *tables, int top) {
  json_begin(out, "diff");
  json_add_text(out, "metric", tables->metric->name);
  json_add_key(out, "significant");
  fputs(rows_total(tables->changes, "significant") > 0 ? "true" : "false", out);
  json_add_rows(out, "profiles", tables->sides, 0);
  json_add_rows(out, "warnings", tables->warnings, 0);
  json_add_rows(out, "facts", tables->all_facts, 0);
  json_add_rows(out, "rows", tables->changes, top);
  json_end(out);
}

bool diff_report_write(FILE *out, sqlite3 *comparison, const struct diff_request *request,
                       char **error) {
  struct diff_tables tables;
  bool loaded = diff_tables_load(&tables, comparison, request->metric, error);
  if (loaded && request->format == DIFF_TEXT) write_text(out, &tables, request->top);
  if (loaded && request->format == DIFF_JSON) write_json(out, &tables, request->top);
  if (loaded && request->format == DIFF_CSV) rows_write_csv(out, tables.changes, request->top);
  if (loaded && request->format == DIFF_HTML) diff_page_write(out, &tables, request->top);
  diff_tables_clear(&tables);
  return loaded;
}

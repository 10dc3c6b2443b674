/* Lays cells out in aligned columns, under a heading and above a legend. */
#include "viewer/terminal/table.h"

#include "viewer/terminal/fit.h"
#include "viewer/text/text.h"

struct table {
  const struct column *columns;
  int column_count;
  GArray *cells; /* line after line, from the heading on */
  struct fit *fits;
};

static bool is_figure(const struct column *column) { return column->kind >= COLUMN_NUMBER; }

static bool is_remainder(const struct view *view, const struct rows *rows, int row) {
  return view->remainder && rows_is(rows, row, view->columns->key, view->remainder);
}

int table_count_rows(const struct view *view, const struct rows *rows) {
  int count = 0;
  for (int row = 0; row < rows->count; row++) count += !is_remainder(view, rows, row);
  return count;
}

static int line_count(const struct table *table) {
  return (int)table->cells->len / table->column_count;
}

static struct cell *cell_in(const struct table *table, int line, int column) {
  return &g_array_index(table->cells, struct cell, line * table->column_count + column);
}

static void add_heading(struct table *table) {
  for (int i = 0; i < table->column_count; i++) {
    struct cell cell = {g_strdup(table->columns[i].title), STYLE_HEADING, BASIS_KNOWN};
    g_array_append_val(table->cells, cell);
  }
}

/* A column takes no room until it has a value. */
static void add_row(struct table *table, const struct cell_source *source, int row,
                    bool remainder) {
  for (int i = 0; i < table->column_count; i++) {
    struct cell cell = cell_at(source, row, &table->columns[i]);
    if (cell.text) {
      int width = MAX(text_width(cell.text), text_width(table->columns[i].title));
      table->fits[i].width = MAX(table->fits[i].width, width);
    } else if (is_figure(&table->columns[i]) && !remainder) {
      cell = (struct cell){g_strdup("-"), STYLE_FAINT, BASIS_KNOWN};
    }
    if (remainder) cell.style = STYLE_FAINT;
    g_array_append_val(table->cells, cell);
  }
}

static void add_rows(struct table *table, const struct table_request *request, bool unicode) {
  const struct rows *rows = request->rows;
  struct cell_source source = cell_source_new(table->columns, rows, request->scale, unicode);
  for (int row = 0; row < rows->count && (!request->top || line_count(table) <= request->top);
       row++)
    if (!is_remainder(request->view, rows, row)) add_row(table, &source, row, false);
  for (int row = 0; row < rows->count; row++)
    if (is_remainder(request->view, rows, row)) add_row(table, &source, row, true);
  cell_source_clear(&source);
}

static void fit_table(struct table *table, const char *sort, int width) {
  for (int i = 0; i < table->column_count; i++) {
    const struct column *column = &table->columns[i];
    bool sorts = !g_strcmp0(sort, column->key) || !g_strcmp0(sort, column->title);
    table->fits[i].drop_rank = sorts ? 0 : column->drop_rank;
    table->fits[i].may_shrink = column->kind == COLUMN_TEXT || column->kind == COLUMN_LOCATION;
  }
  fit_columns(table->fits, table->column_count, width);
}

static void write_line(const struct terminal *terminal, const struct table *table, int line,
                       struct table_marks *marks) {
  int spaces = 0; /* held back, so that no line ends in them */
  for (int i = 0; i < table->column_count; i++) {
    const struct cell *cell = cell_in(table, line, i);
    int width = table->fits[i].width;
    if (!width) continue;
    marks->counts |= cell->doubt == BASIS_COUNTED;
    marks->times |= cell->doubt == BASIS_SAMPLED;
    g_autofree char *text = text_shorten(cell->text ? cell->text : "", width);
    int padding = width - text_width(text);
    int before = is_figure(&table->columns[i]) ? padding : 0;
    spaces += before;
    if (*text) {
      fprintf(terminal->out, "%*s", spaces, "");
      terminal_write(terminal, cell->style, text);
      spaces = 0;
    }
    spaces += padding - before + FIT_GAP;
  }
  fputc('\n', terminal->out);
}

void table_write_legend(const struct terminal *terminal, struct table_marks marks) {
  bool counts = marks.counts, times = marks.times;
  if (!counts && !times) return;
  g_autoptr(GString) legend = g_string_new("~ marks an estimate: ");
  if (counts) g_string_append(legend, "an amount that was not counted in full");
  if (counts && times) g_string_append(legend, ", or ");
  if (times) g_string_append_printf(legend, "a time from under %d samples", FEW_SAMPLES);
  terminal_write_paragraph(terminal, STYLE_FAINT, legend->str);
}

void table_write_cut(const struct terminal *terminal, int top, int count, const char *remedy) {
  if (top && top < count)
    terminal_printf(terminal, STYLE_FAINT, "%d of %d shown; %s", top, count, remedy);
}

void table_write_notes(const struct terminal *terminal, const struct rows *notes,
                       const char *prefix) {
  for (int row = 0; notes && row < notes->count; row++) {
    g_autofree char *line = g_strconcat(prefix, rows_text(notes, row, "text"), NULL);
    terminal_write_paragraph(terminal, STYLE_NOTE, line);
  }
}

static void clear_cell(void *cell) { g_free(((struct cell *)cell)->text); }

void table_write(const struct terminal *terminal, const struct table_request *request,
                 struct table_marks *marks) {
  struct table table = {.columns = request->view->columns, .column_count = 1};
  while (table.columns[table.column_count].title) table.column_count++;
  table.fits = g_new0(struct fit, table.column_count);
  table.cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
  g_array_set_clear_func(table.cells, clear_cell);
  add_heading(&table);
  add_rows(&table, request, terminal->unicode);
  fit_table(&table, request->sort, terminal->width);
  for (int line = 0; line < line_count(&table); line++) write_line(terminal, &table, line, marks);
  g_array_unref(table.cells);
  g_free(table.fits);
}

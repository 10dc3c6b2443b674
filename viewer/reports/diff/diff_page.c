/* Puts a comparison's tables, with a pair of bars for each row, into diff_page.html. */
#include "viewer/reports/diff/diff_page.h"

#include "viewer/terminal/cell.h"
#include "viewer/text/markup.h"
#include "viewer/text/text.h"

#include <math.h>

extern const char diff_page_html[], base_css[];

static void write_element(FILE *out, const char *tag, const char *class, const char *text) {
  g_autofree char *printable = text_printable(text ? text : "");
  g_autofree char *attribute = g_strdup_printf("class=\"%s\"", class);
  markup_write_element(out, tag, attribute, printable);
}

static void write_summary(FILE *out, const struct diff_tables *tables) {
  fputs("<section class=\"card\">", out);
  write_element(out, "h1", "", tables->verdict);
  for (int row = 0; row < tables->warnings->count; row++)
    write_element(out, "p", "warning", rows_text(tables->warnings, row, "text"));
  fputs("<table class=\"facts\"><thead><tr><th>differs</th><th><i class=\"swatch old\"></i>old</th>"
        "<th><i class=\"swatch new\"></i>new</th></tr></thead><tbody><tr><th>profile</th>",
        out);
  for (int row = 0; row < tables->sides->count; row++)
    write_element(out, "td", "name", rows_text(tables->sides, row, "path"));
  for (int row = 0; row < tables->facts->count; row++) {
    fputs("</tr>\n<tr>", out);
    write_element(out, "th", "", rows_text(tables->facts, row, "name"));
    write_element(out, "td", "name", rows_text(tables->facts, row, "old"));
    write_element(out, "td", "name", rows_text(tables->facts, row, "new"));
  }
  fputs("</tr></tbody></table></section>\n", out);
}

static const char *class_of(const struct column *column) {
  if (column->kind >= COLUMN_NUMBER || g_str_equal(column->key, "percent")) return "number";
  return g_str_equal(column->key, "verdict") ? "verdict" : "name";
}

static const char *trend_of(const struct rows *rows, int row) {
  if (!(rows_number(rows, row, "significant") > 0)) return "quiet";
  return rows_number(rows, row, "difference") > 0 ? "worse" : "better";
}

static void write_row(FILE *out, const struct diff_section *section,
                      const struct cell_source *source, int row, double largest) {
  const struct rows *rows = section->rows;
  fprintf(out, "<tr class=\"%s\">", trend_of(rows, row));
  for (const struct column *column = section->columns; column->title; column++) {
    g_autofree char *text = cell_at(source, row, column).text;
    write_element(out, "td", class_of(column), text);
  }
  fprintf(out,
          "<td class=\"bars\"><i class=\"old\" style=\"width:%.0f%%\"></i>"
          "<i class=\"new\" style=\"width:%.0f%%\"></i></td></tr>\n",
          fmax(100 * rows_number(rows, row, "old") / largest, 0),
          fmax(100 * rows_number(rows, row, "new") / largest, 0));
}

static void write_section(FILE *out, const struct diff_section *section, int top) {
  const struct rows *rows = section->rows;
  double largest = fmax(rows_largest(rows, "old"), rows_largest(rows, "new"));
  struct cell_source source = cell_source_new(section->columns, rows, (struct time_scale){0}, true);
  fputs("<section class=\"card scrolls\">", out);
  write_element(out, "h2", "", section->title);
  fputs("<table class=\"changes\"><thead><tr>", out);
  for (const struct column *column = section->columns; column->title; column++)
    write_element(out, "th", class_of(column), column->title);
  fputs("<th class=\"bars\"></th></tr></thead><tbody>\n", out);
  for (int row = 0; row < rows->count && (!top || row < top); row++)
    write_row(out, section, &source, row, largest);
  fputs("</tbody></table></section>\n", out);
  cell_source_clear(&source);
}

void diff_page_write(FILE *out, const struct diff_tables *tables, int top) {
  const char *rest = markup_write_to_mark(out, diff_page_html);
  fprintf(out, "<style>\n%s</style>", base_css);
  rest = markup_write_to_mark(out, rest);
  write_summary(out, tables);
  for (int i = 0; i < DIFF_SECTIONS; i++)
    if (tables->sections[i].rows->count) write_section(out, &tables->sections[i], top);
  fputs(rest, out);
}

/* Draws a study's points, its model and the model's range, on logarithmic axes. */
#include "viewer/reports/scale/scale_plot.h"

#include "nvmodel/units/units.h"
#include "viewer/data/rows.h"
#include "viewer/reports/scale/scale_report.h"
#include "viewer/text/markup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 49, LINES = 11, LABEL_WIDTH = 8 };
enum { WIDTH = 460, HEIGHT = 340, LEFT = 70, RIGHT = 430, TOP = 60, BOTTOM = 290, TICKS = 4 };

struct plot {
  const char *title, *across;
  const char *sql;
  bool is_speedup;
  struct rows *rows;
  double least_x, most_x, least_y, most_y;
};

static const struct plot kinds[] = {
    {"Speed-up by threads", "threads",
     "SELECT DISTINCT replace(kind, 'mark', 'predicted') AS kind, p.threads AS x, speedup AS y, "
     "speedup * seconds / high_seconds AS low, "
     "speedup * seconds / low_seconds AS high, speedup / efficiency AS ideal "
     "FROM point p JOIN study USING (size) WHERE y > 0 ORDER BY x, kind",
     .is_speedup = true},
    {"Time by size", "size",
     "SELECT DISTINCT replace(kind, 'mark', 'predicted') AS kind, p.size AS x, seconds AS y, "
     "low_seconds AS low, high_seconds AS high "
     "FROM point p JOIN study USING (threads) WHERE y > 0 ORDER BY x, kind",
     .is_speedup = false},
};

static double at(const struct plot *plot, int row, const char *key) {
  return rows_number(plot->rows, row, key);
}

static bool load(struct plot *plot, sqlite3 *results, char **error) {
  if (!(plot->rows = rows_query(results, plot->sql, error))) return false;
  plot->least_x = at(plot, 0, "x");
  plot->most_x = rows_largest(plot->rows, "x");
  plot->least_y = INFINITY;
  for (int row = 0; row < plot->rows->count; row++) {
    plot->least_y = fmin(plot->least_y, fmin(at(plot, row, "y"), at(plot, row, "low")));
    plot->most_y = fmax(fmax(plot->most_y, at(plot, row, "ideal")),
                        fmax(at(plot, row, "y"), at(plot, row, "high")));
  }
  if (plot->is_speedup) plot->least_y = fmin(plot->least_y, 1);
  return true;
}

static bool has_spread(const struct plot *plot) {
  return plot->most_x > 1.001 * plot->least_x && plot->most_y > plot->least_y;
}

/* From 0 to 1. */
static double along(double value, double least, double most) {
  double share = log(value / least) / log(most / least);
  return isfinite(share) ? CLAMP(share, 0, 1) : 0;
}

static double across(const struct plot *plot, int row) {
  return along(at(plot, row, "x"), plot->least_x, plot->most_x);
}

static double up(const struct plot *plot, int row, const char *key) {
  return along(at(plot, row, key), plot->least_y, plot->most_y);
}

static char *label_up(const struct plot *plot, double share) {
  double value = plot->least_y * pow(plot->most_y / plot->least_y, share);
  return plot->is_speedup ? g_strdup_printf("%.1fx", value) : units_seconds(value);
}

static char *label_across(const struct plot *plot, int row) {
  double value = at(plot, row, "x");
  return value < 1e3 ? g_strdup_printf("%.4g", value) : units_count(value);
}

static int line_of(double share) { return (int)lround((1 - share) * (LINES - 1)); }

static void mark_point(const struct plot *plot, int row,
                       char grid[LINES + 1][COLUMNS + LABEL_WIDTH]) {
  int column = (int)lround(across(plot, row) * (COLUMNS - 1));
  bool is_predicted = rows_is(plot->rows, row, "kind", "predicted");
  bool is_measured = rows_is(plot->rows, row, "kind", "measured");
  if (plot->is_speedup) grid[line_of(up(plot, row, "ideal"))][column] = '.';
  for (int line = line_of(up(plot, row, "high"));
       is_predicted && line <= line_of(up(plot, row, "low")); line++)
    grid[line][column] = ':';
  grid[line_of(up(plot, row, "y"))][column] = is_predicted ? 'o' : is_measured ? '*' : 'x';
  g_autofree char *label = label_across(plot, row);
  if (grid[LINES][MAX(column - 1, 0)] == ' ' && grid[LINES][column] == ' ')
    memcpy(&grid[LINES][column], label, MIN(strlen(label), LABEL_WIDTH));
}

static void write_characters(const struct terminal *terminal, const struct plot *plot) {
  char grid[LINES + 1][COLUMNS + LABEL_WIDTH];
  memset(grid, ' ', sizeof grid);
  for (int row = 0; row < plot->rows->count; row++)
    if (!rows_is(plot->rows, row, "kind", "curve")) mark_point(plot, row, grid);
  terminal_write_section(terminal, plot->title);
  for (int line = 0; line <= LINES; line++) {
    g_autofree char *label = label_up(plot, 1 - (double)line / (LINES - 1));
    g_autofree char *marks = g_strchomp(g_strndup(grid[line], sizeof grid[line]));
    fprintf(terminal->out, "%*s %c", LABEL_WIDTH,
            line == LINES ? plot->across
            : line % 5    ? ""
                          : label,
            line == LINES ? ' ' : '|');
    terminal_write(terminal, line == LINES ? STYLE_PLAIN : STYLE_CHART, marks);
    fputc('\n', terminal->out);
  }
  terminal_write_paragraph(terminal, STYLE_FAINT,
                           plot->is_speedup
                               ? "* measured, o predicted, : its range, . ideal, x oversubscribed"
                               : "* measured, o predicted, : its range");
}

bool scale_plot_write_text(const struct terminal *terminal, sqlite3 *results, char **error) {
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    struct plot plot = kinds[i];
    if (!load(&plot, results, error)) return false;
    if (has_spread(&plot)) write_characters(terminal, &plot);
    rows_free(plot.rows);
  }
  return true;
}

static long pixel_x(double share) { return lround(LEFT + share * (RIGHT - LEFT)); }
static long pixel_y(double share) { return lround(BOTTOM - share * (BOTTOM - TOP)); }

static void write_points(FILE *out, const struct plot *plot, const char *key, bool backwards) {
  for (int i = 0; i < plot->rows->count; i++) {
    int row = backwards ? plot->rows->count - 1 - i : i;
    if (rows_is(plot->rows, row, "kind", "curve"))
      fprintf(out, "%ld,%ld ", pixel_x(across(plot, row)), pixel_y(up(plot, row, key)));
  }
}

static void write_line(FILE *out, const struct plot *plot, const char *key) {
  fprintf(out, "<polyline class=\"%s\" points=\"", key);
  write_points(out, plot, key, false);
  fputs("\"/>\n", out);
}

static void write_axes(FILE *out, const struct plot *plot) {
  fprintf(out, "<text class=\"title\" x=\"%d\" y=\"24\">%s</text>\n", LEFT, plot->title);
  fprintf(out, "<text x=\"%d\" y=\"44\">● measured  ○ predicted, in its range%s</text>\n", LEFT,
          plot->is_speedup ? "  - - ideal  <tspan fill=\"#c33\">●</tspan> oversubscribed" : "");
  fprintf(out, "<text x=\"%ld\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", pixel_x(0.5),
          BOTTOM + 38, plot->across);
  for (int tick = 0; tick <= TICKS; tick++) {
    g_autofree char *label = label_up(plot, (double)tick / TICKS);
    long y = pixel_y((double)tick / TICKS);
    fprintf(out,
            "<path class=\"grid\" d=\"M%d %ldH%d\"/><text x=\"%d\" y=\"%ld\" "
            "text-anchor=\"end\">%s</text>\n",
            LEFT, y, RIGHT, LEFT - 10, y + 4, label);
  }
}

static void write_drawing(FILE *out, const struct plot *plot) {
  write_axes(out, plot);
  fputs("<polygon points=\"", out);
  write_points(out, plot, "low", false);
  write_points(out, plot, "high", true);
  fputs("\"/>\n", out);
  if (plot->is_speedup) write_line(out, plot, "ideal");
  write_line(out, plot, "y");
  for (int row = 0; row < plot->rows->count; row++) {
    if (rows_is(plot->rows, row, "kind", "curve")) continue;
    g_autofree char *label = label_across(plot, row), *value = label_up(plot, up(plot, row, "y"));
    long x = pixel_x(across(plot, row));
    fprintf(out,
            "<circle class=\"%s\" cx=\"%ld\" cy=\"%ld\" r=\"4\"><title>%s</title></circle>"
            "<text x=\"%ld\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
            rows_text(plot->rows, row, "kind"), x, pixel_y(up(plot, row, "y")), value, x,
            BOTTOM + 20, label);
  }
}

bool scale_plot_write_svg(FILE *out, sqlite3 *results, char **error) {
  struct plot plots[] = {kinds[0], kinds[1]};
  bool loaded = load(&plots[0], results, error) && load(&plots[1], results, error);
  if (loaded) {
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\">\n<style>"
            "text{font:12px "
            "sans-serif;fill:#444;white-space:pre}.title{font-size:15px;font-weight:bold}"
            ".grid{stroke:#ddd}polygon{fill:#26b;opacity:.15}polyline{fill:none;stroke:#26b;stroke-"
            "width:2}"
            ".ideal{stroke:#888;stroke-width:1;stroke-dasharray:4}circle{fill:#26b;stroke:#26b;"
            "stroke-width:2}"
            ".predicted{fill:#fff}.oversubscribed{fill:#c33;stroke:#c33}</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH * (has_spread(&plots[0]) + has_spread(&plots[1])), HEIGHT);
    for (int i = 0, drawn = 0; i < 2; i++) {
      if (!has_spread(&plots[i])) continue;
      fprintf(out, "<g transform=\"translate(%d)\">\n", WIDTH * drawn++);
      write_drawing(out, &plots[i]);
      fputs("</g>\n", out);
    }
    fputs("</svg>\n", out);
  }
  rows_free(plots[0].rows);
  rows_free(plots[1].rows);
  return loaded;
}

bool scale_plot_write_html(FILE *out, sqlite3 *results, char **error) {
  fputs("<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Scaling · "
        "Parlance</title>\n",
        out);
  if (!scale_plot_write_svg(out, results, error)) return false;
  char *text = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&text, &size);
  if (!memory) *error = g_strdup("no memory for the page; leave out -o");
  bool written =
      memory && scale_report_write(memory, memory, results, &(struct report_request){0}, error);
  if (memory) fclose(memory);
  if (written) markup_write_element(out, "pre", "style=\"white-space: pre-wrap\"", text);
  fputs("</html>\n", out);
  free(text);
  return written;
}

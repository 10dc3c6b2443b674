/* Sums messages into a square of rank groups, and draws it. */
#include "viewer/reports/array/rank_matrix.h"

#include "nvmodel/units/units.h"
#include "viewer/terminal/chart.h"

#include <math.h>

enum { MOST_GROUPS = 32, MOST_WITH_FIGURES = 8, FIGURE_WIDTH = 9, LABEL_WIDTH = 7 };

struct matrix {
  int ranks, group_size, groups;
  double bytes[MOST_GROUPS][MOST_GROUPS];
  double peak;
};

static bool read_ends(const struct rows *messages, int row, const char *direction, int *from,
                      int *to) {
  double sender = rows_number(messages, row, "from_rank");
  double receiver = rows_number(messages, row, "to_rank");
  if (!rows_is(messages, row, "direction", direction)) return false;
  if (!(sender >= 0 && receiver >= 0 && fmax(sender, receiver) < G_MAXINT / 2.0)) return false;
  *from = (int)sender;
  *to = (int)receiver;
  return true;
}

static void fill(struct matrix *matrix, const struct rows *messages, const char *direction) {
  int from, to;
  for (int row = 0; row < messages->count; row++)
    if (read_ends(messages, row, direction, &from, &to))
      matrix->ranks = MAX(matrix->ranks, MAX(from, to) + 1);
  matrix->group_size = MAX((matrix->ranks + MOST_GROUPS - 1) / MOST_GROUPS, 1);
  matrix->groups = (matrix->ranks + matrix->group_size - 1) / matrix->group_size;
  for (int row = 0; row < messages->count; row++) {
    if (!read_ends(messages, row, direction, &from, &to)) continue;
    double *cell = &matrix->bytes[from / matrix->group_size][to / matrix->group_size];
    *cell += fmax(rows_number(messages, row, "bytes"), 0);
    matrix->peak = fmax(matrix->peak, *cell);
  }
}

static void write_figures(const struct terminal *terminal, const struct matrix *matrix) {
  fprintf(terminal->out, "%*s", LABEL_WIDTH, "from\\to");
  for (int to = 0; to < matrix->groups; to++) fprintf(terminal->out, "%*d", FIGURE_WIDTH, to);
  for (int from = 0; from < matrix->groups; from++) {
    fprintf(terminal->out, "\n%*d", LABEL_WIDTH, from);
    for (int to = 0; to < matrix->groups; to++) {
      g_autofree char *figure = units_bytes(matrix->bytes[from][to]);
      fprintf(terminal->out, " %*s", FIGURE_WIDTH - 1, matrix->bytes[from][to] ? figure : "-");
    }
  }
  fputc('\n', terminal->out);
}

static void write_shades(const struct terminal *terminal, const struct matrix *matrix) {
  for (int from = 0; from < matrix->groups; from++) {
    g_autofree char *shades =
        chart_shades(matrix->bytes[from], matrix->groups, matrix->peak, terminal->unicode);
    fprintf(terminal->out, "%*d |", LABEL_WIDTH, from * matrix->group_size);
    terminal_write(terminal, STYLE_CHART, shades);
    fputs("|\n", terminal->out);
  }
  g_autofree char *peak = units_bytes(matrix->peak);
  g_autoptr(GString) legend = g_string_new(NULL);
  g_string_printf(legend, "senders go down and receivers across, from 0 to %d", matrix->ranks - 1);
  if (matrix->group_size > 1)
    g_string_append_printf(legend, " in groups of %d", matrix->group_size);
  g_string_append_printf(legend, "; the darkest is %s", peak);
  terminal_write_paragraph(terminal, STYLE_FAINT, legend->str);
}

void rank_matrix_write(const struct terminal *terminal, const struct rows *messages,
                       const char *direction) {
  struct matrix matrix = {0};
  fill(&matrix, messages, direction);
  if (!matrix.peak) return;
  g_autofree char *title = g_strdup_printf("Bytes %s, rank by rank", direction);
  terminal_write_section(terminal, title);
  bool fits = LABEL_WIDTH + matrix.groups * FIGURE_WIDTH <= terminal->width;
  (fits && matrix.groups <= MOST_WITH_FIGURES ? write_figures : write_shades)(terminal, &matrix);
}

/* Prints rows as a table that fits the terminal. */
#ifndef PARLANCE_VIEWER_TERMINAL_TABLE_H
#define PARLANCE_VIEWER_TERMINAL_TABLE_H

#include "viewer/data/rows.h"
#include "viewer/terminal/cell.h"
#include "viewer/terminal/terminal.h"

struct table_request {
  const struct view *view;
  const struct rows *rows;
  int top;          /* rows to show besides the remainder; zero for all */
  const char *sort; /* the key or title of a column that must stay, or NULL */
  struct time_scale scale;
};

/* How many rows there are besides the view's remainder. */
int table_count_rows(const struct view *view, const struct rows *rows);

/* The kinds of estimate that tables have marked. */
struct table_marks {
  bool counts;
  bool times;
};

/* Writes the table, and adds to MARKS. */
void table_write(const struct terminal *terminal, const struct table_request *request,
                 struct table_marks *marks);

/* Says what the marks mean, if there are any. */
void table_write_legend(const struct terminal *terminal, struct table_marks marks);

/* Says that only TOP of COUNT rows were shown, if so, and by REMEDY how to see them all. */
void table_write_cut(const struct terminal *terminal, int top, int count, const char *remedy);
#define SEE_TOP_ALL "--top all shows the rest"
#define SEE_JSON "--format json has them all"

/* A paragraph for the `text` of each row, after PREFIX. NOTES may be NULL. */
void table_write_notes(const struct terminal *terminal, const struct rows *notes,
                       const char *prefix);

#endif

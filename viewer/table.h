/* Prints rows as a table that fits the terminal. */
#ifndef PARLANCE_VIEWER_TABLE_H
#define PARLANCE_VIEWER_TABLE_H

#include "viewer/rows.h"
#include "viewer/terminal.h"

struct table_request {
  const struct view *view;
  const struct rows *rows;
  int top;               /* rows to show besides the remainder; zero for all */
  const char *sort;      /* the key or title of a column that must stay, or NULL */
  double thread_seconds; /* what shares are shares of */
};

/* How many rows there are besides the view's remainder. */
int table_count_rows(const struct view *view, const struct rows *rows);

/* Writes the table, and below it what its marks mean. */
void table_write(const struct terminal *terminal, const struct table_request *request);

#endif

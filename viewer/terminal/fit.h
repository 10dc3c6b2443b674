/* Fits the columns of a table into a width. */
#ifndef PARLANCE_VIEWER_TERMINAL_FIT_H
#define PARLANCE_VIEWER_TERMINAL_FIT_H

#include <stdbool.h>

enum { FIT_GAP = 2 }; /* between columns */

struct fit {
  int width; /* what the column needs; afterwards what it gets, and zero if it is dropped */
  int drop_rank;
  bool may_shrink;
};

/* Drops columns until the rest fit with readable names, then shortens the longest names. Columns
 * that may neither go nor shrink can leave the table too wide. */
void fit_columns(struct fit *columns, int count, int width);

#endif

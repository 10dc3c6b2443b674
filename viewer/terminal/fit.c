/* Chooses which columns to drop and which to shorten. */
#include "viewer/terminal/fit.h"

#include <glib.h>
#include <limits.h>

enum { READABLE_WIDTH = 22, LEAST_WIDTH = 6 };

/* The table's width if no column that may shrink were wider than CAP. */
static long total_width(const struct fit *columns, int count, int cap) {
  long total = -FIT_GAP;
  for (const struct fit *column = columns; column < columns + count; column++)
    if (column->width)
      total += FIT_GAP + (column->may_shrink ? MIN(column->width, cap) : column->width);
  return total;
}

static bool drop_one(struct fit *columns, int count) {
  struct fit *first = NULL;
  for (struct fit *column = columns; column < columns + count; column++)
    if (column->width && column->drop_rank > (first ? first->drop_rank : 0)) first = column;
  if (first) first->width = 0;
  return first != NULL;
}

static bool shrink_one(struct fit *columns, int count) {
  struct fit *widest = NULL;
  for (struct fit *column = columns; column < columns + count; column++)
    if (column->may_shrink && column->width > (widest ? widest->width : LEAST_WIDTH))
      widest = column;
  if (widest) widest->width--;
  return widest != NULL;
}

void fit_columns(struct fit *columns, int count, int width) {
  while (total_width(columns, count, READABLE_WIDTH) > width)
    if (!drop_one(columns, count)) break;
  while (total_width(columns, count, INT_MAX) > width)
    if (!shrink_one(columns, count)) break;
}

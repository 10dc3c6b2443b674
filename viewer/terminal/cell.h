/* Words one value of a row for people to read. */
#ifndef PARLANCE_VIEWER_TERMINAL_CELL_H
#define PARLANCE_VIEWER_TERMINAL_CELL_H

#include "nvmodel/definitions/thresholds.h"
#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

struct cell {
  char *text; /* printable; NULL where there is no value. Free it with g_free. */
  enum style style;
  enum basis doubt; /* why it is marked as an estimate; BASIS_KNOWN if it is not */
};

/* RUN holds the profile's view of that name, or is NULL for a binary's map. */
struct time_scale cell_time_scale(const struct rows *run);

/* What the cells of one table share. */
struct cell_source {
  const struct rows *rows;
  struct time_scale scale;
  GHashTable *short_paths;
  bool unicode;
};

struct cell_source cell_source_new(const struct column *columns, const struct rows *rows,
                                   struct time_scale scale, bool unicode);
void cell_source_clear(struct cell_source *source);

struct cell cell_at(const struct cell_source *source, int row, const struct column *column);

#endif

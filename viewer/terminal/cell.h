/* Words one value of a row for people to read. */
#ifndef PARLANCE_VIEWER_TERMINAL_CELL_H
#define PARLANCE_VIEWER_TERMINAL_CELL_H

#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

/* A time that rests on fewer samples is off by a third or more, and is marked. */
enum { CELL_FEW_SAMPLES = 10 };

struct cell {
  char *text; /* printable; NULL where there is no value. Free it with g_free. */
  enum style style;
  enum column_basis doubt; /* why it is marked as an estimate; BASIS_KNOWN if it is not */
};

/* What a run's times are measured against. All zero for a binary's map. */
struct time_scale {
  double thread_seconds; /* what shares are shares of */
  double sample_seconds; /* what one sample stands for */
};

/* RUN holds the profile's view of that name, or is NULL. */
struct time_scale cell_time_scale(const struct rows *run);

/* Sampled SECONDS as a share of thread time, in the digits that hold. Free it with g_free. */
char *cell_sampled_share(struct time_scale scale, double seconds);

/* What the cells of one table share. */
struct cell_source {
  const struct rows *rows;
  struct time_scale scale;
  GHashTable *short_paths;
  bool unicode;
};

struct cell_source cell_source_new(const struct view *view, const struct rows *rows,
                                   struct time_scale scale, bool unicode);
void cell_source_clear(struct cell_source *source);

struct cell cell_at(const struct cell_source *source, int row, const struct column *column);

#endif

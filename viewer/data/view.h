/* A view says how to show one of nvmodel's SQL views. JSON and CSV carry every key of the SQL view;
 * the columns declared here are what the text shows. */
#ifndef PARLANCE_VIEWER_DATA_VIEW_H
#define PARLANCE_VIEWER_DATA_VIEW_H

#include "nvmodel/definitions/metrics.h"

enum column_kind {
  COLUMN_TEXT,
  COLUMN_LOCATION, /* a file, with the line in `line_key` if there is one */
  COLUMN_BAR,      /* against the largest value of its column */
  COLUMN_FLAG,
  COLUMN_NUMBER, /* an identifier, printed in full */
  COLUMN_COUNT,
  COLUMN_BYTES,
  COLUMN_TRANSFER, /* bytes; left out while every row has zero */
  COLUMN_SECONDS,
  COLUMN_FRACTION, /* from 0 to 1 */
  COLUMN_SHARE,    /* seconds, as a part of all thread time */
};

struct column {
  const char *title;
  const char *key;
  enum column_kind kind;
  int drop_rank;    /* on a narrow terminal the highest goes first; zero stays */
  enum basis basis; /* a row that is `timed` is not sampled, whatever its column */
  const char *line_key;
};

#define METRIC_BASIS(name, basis, ...) BASIS_OF_##name = (basis),
enum { EACH_METRIC(METRIC_BASIS) };

/* The column of a metric, with its own title and basis. */
#define METRIC_COLUMN(name, kind, drop_rank)                                                       \
  {metrics[METRIC_##name].title, #name, kind, drop_rank, (enum basis)BASIS_OF_##name, NULL}

static inline enum column_kind column_kind_of(enum unit_kind unit) {
  return unit == UNIT_SECONDS ? COLUMN_SECONDS : unit == UNIT_BYTES ? COLUMN_BYTES : COLUMN_COUNT;
}

struct view {
  const char *name;
  const char *order;            /* SQL */
  const char *remainder;        /* names the row that the text shows last, whatever the order */
  const char *when_empty;       /* says why there may be no rows */
  const struct column *columns; /* up to a null title */
  const char *source;           /* SQL for its rows, if that is not its name */
};

/* Each list ends with a null name, and begins with its default. */
extern const struct view profile_views[];
extern const struct view binary_views[];

/* The array view under the merge policy. */
extern const struct view merged_view;

/* The arrays' costs at one of our levels. For any other NAME, the sentences of a level that the
 * program declared: its source takes the name as a parameter. */
const struct view *view_at_level(const char *name);

extern const struct view declared_level_view;

/* NULL if there is none of that name. */
const struct view *view_find(const struct view *views, const char *name);

/* SQLite has no booleans, so the keys that hold one are known by name. */
bool view_key_is_flag(const char *key);

/* Whether a numeric key identifies rather than measures, and so sorts upwards. */
bool view_key_is_ordinal(const char *key);

#endif

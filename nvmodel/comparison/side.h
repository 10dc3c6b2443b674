/* One of the two runs of a comparison, held in memory. */
#ifndef PARLANCE_NVMODEL_COMPARISON_SIDE_H
#define PARLANCE_NVMODEL_COMPARISON_SIDE_H

#include "nvmodel/containers/for_each.h"
#include "nvmodel/definitions/metrics.h"
#include "nvmodel/store/sql.h"

/* A noun or a finding, with its figure. A text that is unknown is empty. */
struct item {
  const char *kind, *name, *function, *file;
  const char *array;       /* that a finding is about */
  const char *head, *body; /* its first line and all its lines, without white space */
  int line;
  double value; /* NaN if it was not measured */
  double wait_seconds, spread;
  bool is_exact;
  struct item *partner; /* the same thing in the other run */
};

struct side {
  GArray *items;
  GPtrArray *facts;    /* names and values in turn */
  GHashTable *sources; /* the lines of each file, without white space */
  GStringChunk *texts;
  double seconds, thread_seconds, wait_seconds;
  double sample_seconds; /* what one sample stands for */
  double lost_seconds;   /* in which threads wanted a processor and had none */
  struct item total;
};

/* On failure `*error` is one line, for g_free. Clear SIDE either way. */
bool side_load(struct side *side, const char *path, sqlite3 *profile, const struct metric *metric,
               char **error);
void side_clear(struct side *side);

/* Empty if it is unknown. */
const char *side_fact(const struct side *side, const char *name);

static inline bool item_is(const struct item *item, const char *kind) {
  return g_str_equal(item->kind, kind);
}

#endif

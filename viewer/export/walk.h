/* One walk over a profile's costs, which every format of stacks is written from. */
#ifndef PARLANCE_VIEWER_EXPORT_WALK_H
#define PARLANCE_VIEWER_EXPORT_WALK_H

#include "viewer/data/rows.h"
#include "viewer/export/format.h"
#include "viewer/export/frames.h"

enum walk_grain { BY_STACK, BY_LINE, BY_THREAD, BY_LINE_THREAD_AND_VERB };

/* What the grain leaves out is zero, but for the place, which is then that of the innermost scope.
 */
struct walk_cost {
  const struct stack *stack;
  const char *file;
  int line;
  int pid, rank, thread;
  const char *verb;
  bool is_estimated; /* of its bytes */
  int64_t values[EXPORT_METRICS];
};

struct walk {
  struct frames frames;
  struct rows *run;
  /* Those that the run measured. Every list of values has this order. */
  const struct metric *metrics[EXPORT_METRICS];
  int metric_count;
  int chosen;
  int64_t total[EXPORT_METRICS];
  GArray *costs;      /* of struct walk_cost, thread after thread */
  GPtrArray *caveats; /* the request's remarks: what is an estimate, or missing */
};

/* Walks the costs, hands them to WRITE, and adds the caveats to the request's remarks. */
bool walk_export(sqlite3 *profile, const struct export_request *request, enum walk_grain grain,
                 void (*write)(FILE *out, const struct walk *walk), char **error);

#endif

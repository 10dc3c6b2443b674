/* Fits runs of one program, and predicts others. */
#ifndef PARLANCE_NVMODEL_SCALING_RESULTS_H
#define PARLANCE_NVMODEL_SCALING_RESULTS_H

#include "nvmodel/scaling/observation.h"

/* Arrays of doubles. Each thread count is predicted at each size; where one array is empty, the
 * measured values stand in. */
struct scaling_targets {
  GArray *threads, *sizes;
};

/* A database in memory, as results.sql describes it, from RUNS of struct observation. On failure,
 * sets `*error` for the caller to free(). */
sqlite3 *scaling_results(GPtrArray *runs, struct scaling_targets targets, char **error);

#endif

/* Arranges runs into the two series that the model is fitted to. */
#ifndef PARLANCE_NVMODEL_SCALING_STUDY_H
#define PARLANCE_NVMODEL_SCALING_STUDY_H

#include "nvmodel/scaling/observation.h"

/* The runs of one size and thread count. */
struct setting {
  const struct observation *run; /* the median one */
  int repeats;
  double least_seconds, most_seconds;
};

struct study {
  GArray *settings;      /* by size, then threads */
  GPtrArray *by_threads; /* of observations of one size, none oversubscribed, upwards */
  GPtrArray *by_size;    /* likewise one of each size */
  bool sizes_are_work;   /* nobody gave them, so they are multiples of the least counted work */
  double noise;          /* of a time, as a share */
  double shared_cache_bytes;
};

/* RUNS are sorted, and given sizes if they have none. Fails, with `*error` for the caller to
 * free(), if they are unrelated or too few. */
bool study_arrange(struct study *study, GPtrArray *runs, char **error);
void study_clear(struct study *study);

static inline const struct observation *series_at(const GPtrArray *series, unsigned index) {
  return series->pdata[index];
}

static inline const struct observation *series_last(const GPtrArray *series) {
  return series->pdata[series->len - 1];
}

#endif

/* The figures that a question may ask for. */
#ifndef PARLANCE_NVMODEL_QUESTION_METRIC_H
#define PARLANCE_NVMODEL_QUESTION_METRIC_H

#include "nvmodel/units/units.h"

#include "nvmodel/question/query.h"

struct metric {
  char *name; /* a column of `metrics` */
  enum unit_kind unit;
  bool is_sampled;
};

/* On success the caller frees the name with g_free. */
bool metric_resolve(struct query *query, struct span word, struct metric *metric);

/* SQL for the columns `value`, `exact` and `samples` of a group of `metrics c`. Free it with
 * g_free. */
char *metric_columns(const struct query *query, const struct metric *metric, bool is_of_one_array);

#endif

/* The figures that a question may ask for. */
#ifndef PARLANCE_NVMODEL_QUESTION_METRIC_H
#define PARLANCE_NVMODEL_QUESTION_METRIC_H

#include "nvmodel/definitions/metrics.h"
#include "nvmodel/question/query.h"

/* NULL, with the fault set, if WORD names none. */
const struct metric *metric_resolve(struct query *query, struct span word);

/* SQL for the columns `value`, `exact` and `samples` of a group of `metrics c`. Free it with
 * g_free. */
char *metric_columns(const struct query *query, const struct metric *metric, bool is_of_one_array);

#endif

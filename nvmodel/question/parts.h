/* Turns each part of a question into SQL, for g_free. On failure these return NULL or false, and
 * set the query's fault unless the profile is to blame. */
#ifndef PARLANCE_NVMODEL_QUESTION_PARTS_H
#define PARLANCE_NVMODEL_QUESTION_PARTS_H

#include "nvmodel/definitions/metrics.h"
#include "nvmodel/question/query.h"

const struct metric *metric_resolve(struct query *query, struct span word);

/* The columns `value`, `exact` and `samples` of a group of `metrics c`. */
char *metric_columns(const struct query *query, const struct metric *metric, bool is_of_one_array);

/* Adds the `of` and `while` parts to the query's conditions on costs. */
bool clauses_resolve(struct query *query, const struct question *question);

/* The rows of the kind that WORD names after `by`: `name`, keys of that kind, then FIGURES. Each
 * cost falls in exactly one row, so rows add up to the answer. */
char *grouping_sql(struct query *query, struct span word, const char *figures);

#endif

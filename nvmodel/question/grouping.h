/* What may follow `by`. Each cost falls in exactly one row, so rows add up to the answer. */
#ifndef PARLANCE_NVMODEL_QUESTION_GROUPING_H
#define PARLANCE_NVMODEL_QUESTION_GROUPING_H

#include "nvmodel/question/query.h"

/* SQL for the rows of the kind that WORD names: `name`, keys of that kind, then FIGURES. NULL with
 * the fault set if there is no such kind. Free it with g_free. */
char *grouping_sql(struct query *query, struct span word, const char *figures);

#endif

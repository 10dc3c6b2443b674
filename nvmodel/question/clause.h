/* Turns the `of` and `while` parts of a question into conditions on costs. */
#ifndef PARLANCE_NVMODEL_QUESTION_CLAUSE_H
#define PARLANCE_NVMODEL_QUESTION_CLAUSE_H

#include "nvmodel/question/query.h"

bool clauses_resolve(struct query *query, const struct question *question);

#endif

/* Answers a question from a profile. */
#ifndef PARLANCE_NVMODEL_QUESTION_ANSWER_H
#define PARLANCE_NVMODEL_QUESTION_ANSWER_H

#include "nvmodel/definitions/metrics.h"
#include "nvmodel/question/parse.h"
#include "nvmodel/store/sql.h"

struct answer {
  const struct metric *metric;
  char *reading; /* the question as it was understood */
  char *kind;    /* what follows `by`, or NULL */
  /* One row of `value`, `exact` and `samples`. The value is NULL if it was not measured. */
  sqlite3_stmt *total;
  /* With `by`: the same after `name` and the kind's keys, largest first, without zeros. */
  sqlite3_stmt *rows;
};

/* Clear ANSWER either way. */
bool answer_prepare(struct answer *answer, sqlite3 *profile, const struct question *question,
                    struct question_fault *fault);
void answer_clear(struct answer *answer);

#endif

/* A question on its way to SQL. What the user typed and what the profile holds reach the database
 * only as bound parameters. */
#ifndef PARLANCE_NVMODEL_QUESTION_QUERY_H
#define PARLANCE_NVMODEL_QUESTION_QUERY_H

#include "nvmodel/question/parse.h"
#include "nvmodel/store/sql.h"

struct query {
  sqlite3 *profile;
  const char *text;
  struct question_fault *fault;
  GString *conditions;   /* on `metrics c`, each after an AND */
  GPtrArray *parameters; /* of text */
  GString *reading;      /* the question again, with its names in full */
  int arrays;            /* the parameter that lists the arrays asked about, or zero */
};

/* Copies VALUE, and returns the N to write as ?N. */
int query_add_parameter(struct query *query, const char *value);

/* With the definitions and the parameters in. NULL if the profile is damaged. */
sqlite3_stmt *query_prepare(struct query *query, const char *sql);

/* The first column of every row, or NULL if the profile is damaged. */
GPtrArray *query_names(struct query *query, const char *sql);

/* Fails for a word that is none of NAMES, and offers the nearest of them, or else the first MOST.
 */
bool query_fail_unknown(struct query *query, struct span at, const char *what,
                        const GPtrArray *names, unsigned most);

#endif

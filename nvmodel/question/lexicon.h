/* Everything in a profile that a question can name. */
#ifndef PARLANCE_NVMODEL_QUESTION_LEXICON_H
#define PARLANCE_NVMODEL_QUESTION_LEXICON_H

#include "nvmodel/question/query.h"

/* How a noun is tied to costs. Of equally good matches, the earlier role wins. */
enum role { ROLE_SCOPE, ROLE_ARRAY, ROLE_NO_ARRAY, ROLE_FIELD, ROLE_OBJECT, ROLE_LINE };

struct term {
  enum role role;
  char *kind;
  char *name;
  char *verb; /* of a sentence that the program declared, else NULL */
  char
      *key; /* what `cost` has for it: a noun's id, with a field if it is one; or a file and line */
};

/* A GPtrArray of terms, or NULL with the fault set. */
GPtrArray *lexicon_load(struct query *query);

struct lookup {
  const char *typed;
  const char *kind; /* NULL for any */
  bool is_literal;  /* `*` and `?` stand for themselves */
  bool wants_data;  /* it follows `of` */
};

/* The terms that fit best, all in one role. They are ambiguous if they have several names, though
 * no wildcard asked for that. */
GPtrArray *lexicon_find(const GPtrArray *lexicon, struct lookup lookup, bool *is_ambiguous);

/* The names of TERMS, once each. They are borrowed. */
GPtrArray *terms_names(const GPtrArray *terms);

#endif

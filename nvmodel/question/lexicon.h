/* Everything in a profile that a question can name. */
#ifndef PARLANCE_NVMODEL_QUESTION_LEXICON_H
#define PARLANCE_NVMODEL_QUESTION_LEXICON_H

#include "nvmodel/store/sql.h"

/* How a noun is tied to costs. Of equally good matches, the earlier role wins. */
enum role { ROLE_SCOPE, ROLE_ARRAY, ROLE_NO_ARRAY, ROLE_FIELD, ROLE_OBJECT, ROLE_LINE };

/* Its texts are interned. */
struct term {
  enum role role;
  const char *kind, *name;
  const char *verb; /* of a sentence that the program declared, else NULL */
  const char *key;  /* what `cost` has for it: a noun's id, with any field; or a file and line */
};

/* All the terms, or NULL if the profile is damaged. */
GArray *lexicon_load(sqlite3 *profile);

struct lookup {
  const char *typed;
  const char *kind; /* NULL for any */
  bool is_literal;  /* `*` and `?` stand for themselves */
  bool wants_data;  /* it follows `of` */
};

/* The terms that fit best, all in one role. They are ambiguous if they have several names, though
 * no wildcard asked for that. */
GArray *lexicon_find(const GArray *lexicon, struct lookup lookup, bool *is_ambiguous);

/* The names of TERMS, once each. */
GPtrArray *terms_names(const GArray *terms);

#endif

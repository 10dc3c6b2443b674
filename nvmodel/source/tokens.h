/* A source file as words and signs, enough to see what a statement stores where. */
#ifndef PARLANCE_NVMODEL_SOURCE_TOKENS_H
#define PARLANCE_NVMODEL_SOURCE_TOKENS_H

#include "nvmodel/source/language.h"

#include <glib.h>
#include <stdbool.h>

enum { NO_TOKEN = -1 };

struct token {
  const char *text;
  unsigned line, column;
  int partner; /* the other bracket of a pair */
  int outer;   /* the bracket that opens what it is in */
  bool is_word;
};

/* Comments and directives are left out. Fortran is in lower case, and has `;` between statements.
 */
struct tokens {
  GArray *all;
  GStringChunk *texts;
  bool is_fortran;
};

struct tokens *tokens_new(const char *text, enum language language);
void tokens_free(struct tokens *tokens);

/* Outside the file, all tokens are `;`. */
const struct token *token_at(const struct tokens *tokens, int index);
/* `choices` are separated by spaces. */
bool token_is(const struct tokens *tokens, int index, const char *choices);
/* The token that covers a column, or else the first of the line; NO_TOKEN for an empty line. */
int tokens_find(const struct tokens *tokens, unsigned line, unsigned column);

#endif

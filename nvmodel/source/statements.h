/* What a statement does with the memory that one of its calls allocates, judged by its form. */
#ifndef PARLANCE_NVMODEL_SOURCE_STATEMENTS_H
#define PARLANCE_NVMODEL_SOURCE_STATEMENTS_H

#include "nvmodel/source/tokens.h"

enum { LONGEST_PATH = 256 };

enum destination_kind { GOES_NOWHERE, GOES_TO_CALLER, GOES_TO_VARIABLE };

struct destination {
  enum destination_kind kind;
  int root;                /* the variable's token */
  char path[LONGEST_PATH]; /* from the variable or the result; `.#1` is a second member */
  unsigned dereferences;
  bool is_address;     /* an argument with `&` */
  bool is_guess;       /* holds only if the root is known to be a variable */
  bool is_constructed; /* the call is the variable's constructor */
};

/* Each takes a token of the call, as a line table or an inlined instance points at it. */
struct destination destination_of_result(const struct tokens *tokens, int call);
/* For a method or constructor. */
struct destination destination_of_object(const struct tokens *tokens, int call);
/* `callee` is the token of the function's name. */
struct destination destination_of_argument(const struct tokens *tokens, int callee, int position);

/* The token, of one of the names in `choices`, that is called nearest to `near` in its statement.
 */
int statement_find_call(const struct tokens *tokens, int near, const char *choices);
/* The token after `at` in a Fortran procedure's own code; NO_TOKEN at its end. */
int statement_next_token(const struct tokens *tokens, int at);
/* gfortran gives some calls the line of another statement. This finds the name of a subroutine that
 * a procedure calls in one place only. */
int statement_only_call(const struct tokens *tokens, unsigned function_line, const char *name);
/* The token of the name that is called at `near`, if it points at a call. */
int statement_callee(const struct tokens *tokens, int near);
/* The number of arguments without a keyword. */
int statement_count_arguments(const struct tokens *tokens, int callee);

/* Where the rest of its function hands a local variable on to: the caller, or a longer-lived place.
 */
struct destination destination_of_local(const struct tokens *tokens, int root,
                                        unsigned function_line, bool to_locals);

#endif

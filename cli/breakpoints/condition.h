/* `QUESTION > VALUE`, in the language of `ask`. */
#ifndef PARLANCE_CLI_BREAKPOINTS_CONDITION_H
#define PARLANCE_CLI_BREAKPOINTS_CONDITION_H

#include "nvmodel/question/answer.h"

struct condition {
  const char *text; /* as it was typed */
  struct question question;
  const struct metric *metric; /* NULL for an event's name */
  double limit;
};

/* Dies of a text that no run could answer. `events` are the names of `--event`, or NULL if they are
 * not known. */
struct condition condition_read(const char *text, const char *events);

struct outcome {
  double value; /* with `by`, that of the highest row; NaN if there is none */
  char *figure; /* that in words */
  char *fault;  /* or why the profile has no answer, as for an array that is yet to come */
};

/* The outcome must start as zeros, and keeps its texts until the next call. */
bool condition_holds(const struct condition *condition, sqlite3 *profile, struct outcome *outcome);

#endif

/* The grammar of a question: METRIC [of NOUN] [while NOUN [VERB] {and ...}] [by KIND]. Nouns and
 * verbs may both have several words, so only a profile can tell where a clause's noun ends. */
#ifndef PARLANCE_NVMODEL_QUESTION_PARSE_H
#define PARLANCE_NVMODEL_QUESTION_PARSE_H

#include <stdbool.h>

enum { QUESTION_MOST_BYTES = 1000, QUESTION_MOST_CLAUSES = 16 };

/* Bytes of the question's text, with any quotes. Empty for a part that is absent. */
struct span {
  int start, end;
};

struct question {
  const char *text;
  struct span metric, of, by;
  struct span clauses[QUESTION_MOST_CLAUSES];
  int clause_count;
};

struct question_fault {
  bool is_placed; /* false if no part of the text is to blame */
  struct span at;
  char *message; /* one line; free it with g_free */
};

/* QUESTION keeps TEXT. */
bool question_parse(const char *text, struct question *question, struct question_fault *fault);

/* The first word of a question that starts at or after FROM. */
struct span question_word(const char *text, int from);

bool span_is_empty(struct span span);

/* Whether SPAN is one quoted word. */
bool span_is_quoted(const char *text, struct span span);

/* What SPAN says: a quoted word's content, or words with one space between them. Free it with
 * g_free. */
char *span_text(const char *text, struct span span);

/* Sets FAULT, and returns false. */
__attribute__((format(printf, 3, 4))) bool question_fail(struct question_fault *fault,
                                                         struct span at, const char *format, ...);

#endif

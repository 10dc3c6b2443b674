/* Cuts a question into its parts. It looks at nothing but the text. */
#include "nvmodel/question/parse.h"

#include <glib.h>
#include <string.h>

#define GRAMMAR "METRIC [of NOUN] [while NOUN [VERB] {and ...}] [by KIND]"

struct parser {
  const char *text;
  struct span word; /* the next one; empty at the end */
  struct question_fault *fault;
};

bool question_fail(struct question_fault *fault, struct span at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *fault = (struct question_fault){true, at, g_strdup_vprintf(format, arguments)};
  va_end(arguments);
  return false;
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

bool span_is_empty(struct span span) { return span.end <= span.start; }

/* Past the closing quote, or zero if there is none. A doubled quote stands for itself. */
static int quote_end(const char *text, int start) {
  for (int i = start + 1; text[i]; i++) {
    if (text[i] != text[start]) continue;
    i++;
    if (text[i] != text[start]) return i;
  }
  return 0;
}

struct span question_word(const char *text, int from) {
  while (g_ascii_isspace(text[from])) from++;
  int end = is_quote(text[from]) ? quote_end(text, from) : 0;
  if (end) return (struct span){from, end};
  for (end = from; text[end] && !g_ascii_isspace(text[end]);) end++;
  return (struct span){from, end};
}

bool span_is_quoted(const char *text, struct span span) {
  return !span_is_empty(span) && is_quote(text[span.start]) &&
         quote_end(text, span.start) == span.end;
}

char *span_text(const char *text, struct span span) {
  GString *said = g_string_new(NULL);
  if (span_is_quoted(text, span)) {
    for (int i = span.start + 1; i < span.end - 1; i += 1 + (text[i] == text[span.start]))
      g_string_append_c(said, text[i]);
    return g_string_free(said, FALSE);
  }
  for (int i = span.start; i < span.end; i++)
    if (!g_ascii_isspace(text[i]))
      g_string_append_c(said, text[i]);
    else if (!g_ascii_isspace(text[i + 1]))
      g_string_append_c(said, ' ');
  return g_string_free(said, FALSE);
}

static bool says(const char *text, struct span word, const char *keyword) {
  size_t length = word.end - word.start;
  return length == strlen(keyword) && strncmp(text + word.start, keyword, length) == 0;
}

static bool ends_phrase(const char *text, struct span word) {
  return span_is_empty(word) || says(text, word, "of") || says(text, word, "while") ||
         says(text, word, "and") || says(text, word, "by");
}

static struct span take_word(struct parser *parser) {
  struct span word = parser->word;
  parser->word = question_word(parser->text, word.end);
  return word;
}

static bool take_keyword(struct parser *parser, const char *keyword) {
  if (!says(parser->text, parser->word, keyword)) return false;
  take_word(parser);
  return true;
}

/* A keyword that stands alone where a name must be is one: programs do call arrays `by`. */
static bool take_phrase(struct parser *parser, struct span *phrase, const char *wanted) {
  const char *text = parser->text;
  struct span first = parser->word;
  if (span_is_empty(first) ||
      (ends_phrase(text, first) && !ends_phrase(text, question_word(text, first.end))))
    return question_fail(parser->fault, first, "%s is missing here", wanted);
  *phrase = take_word(parser);
  while (!ends_phrase(text, parser->word)) phrase->end = take_word(parser).end;
  return true;
}

static bool take_clauses(struct parser *parser, struct question *question) {
  do {
    if (question->clause_count == QUESTION_MOST_CLAUSES)
      return question_fail(parser->fault, parser->word,
                           "a question has at most %d nouns after 'while'; leave some out",
                           QUESTION_MOST_CLAUSES);
    if (!take_phrase(parser, &question->clauses[question->clause_count++],
                     "the name of a function, loop, construct, array or phase"))
      return false;
  } while (take_keyword(parser, "and"));
  return true;
}

static bool check_text(const char *text, struct question_fault *fault) {
  if (strlen(text) > QUESTION_MOST_BYTES) {
    *fault = (struct question_fault){
        .message = g_strdup_printf("a question has at most %d bytes; shorten its names with '*'",
                                   QUESTION_MOST_BYTES)};
    return false;
  }
  for (struct span word = question_word(text, 0); !span_is_empty(word);
       word = question_word(text, word.end)) {
    if (is_quote(text[word.start]) && !span_is_quoted(text, word))
      return question_fail(fault, (struct span){word.start, word.start + 1},
                           "this quote is never closed");
    if (span_is_quoted(text, word) && word.end - word.start == 2)
      return question_fail(fault, word, "put a name between the quotes");
  }
  return true;
}

bool question_parse(const char *text, struct question *question, struct question_fault *fault) {
  *question = (struct question){.text = text};
  if (!check_text(text, fault)) return false;
  struct parser parser = {text, question_word(text, 0), fault};
  if (ends_phrase(text, parser.word))
    return question_fail(fault, parser.word, "a question starts with a metric, such as 'seconds'");
  question->metric = take_word(&parser);
  if (take_keyword(&parser, "of") &&
      !take_phrase(&parser, &question->of, "the name of an array, field, file or lock"))
    return false;
  if (take_keyword(&parser, "while") && !take_clauses(&parser, question)) return false;
  if (take_keyword(&parser, "by")) {
    if (span_is_empty(parser.word))
      return question_fail(fault, parser.word, "a kind, such as 'array', is missing here");
    question->by = take_word(&parser);
  }
  return span_is_empty(parser.word) ||
         question_fail(fault, parser.word, "this is out of place; ask " GRAMMAR);
}

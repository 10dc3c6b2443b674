/* The grammar of questions, and where its faults are placed. */
#include "nvmodel/question/parse.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static void append_part(GString *parts, const char *text, struct span span) {
  g_autofree char *part = span_text(text, span);
  g_string_append_printf(parts, "%s|", part);
}

/* WANTED is the metric, `of`, each clause and `by`, with a bar after each. */
static void assert_parts(const char *text, const char *wanted) {
  struct question question;
  struct question_fault fault;
  assert_true(question_parse(text, &question, &fault));
  g_autoptr(GString) parts = g_string_new(NULL);
  append_part(parts, text, question.metric);
  append_part(parts, text, question.of);
  for (int i = 0; i < question.clause_count; i++) append_part(parts, text, question.clauses[i]);
  append_part(parts, text, question.by);
  assert_string_equal(parts->str, wanted);
}

static void assert_fault(const char *text, int start, const char *words) {
  struct question question;
  struct question_fault fault;
  assert_false(question_parse(text, &question, &fault));
  assert_int_equal(fault.is_placed ? fault.at.start : -1, start);
  assert_non_null(strstr(fault.message, words));
  g_free(fault.message);
}

static void finds_the_parts(void **state) {
  (void)state;
  assert_parts(" seconds\n", "seconds|||");
  assert_parts("seconds of a while f and g  waits by thread", "seconds|a|f|g waits|thread|");
  assert_parts("m of rows[] while A<int, 2>::operator()", "m|rows[]|A<int, 2>::operator()||");
  assert_parts("m of \"in and out\" while 'it''s'", "m|in and out|it's||");
  assert_parts("m of by while and by rank", "m|by|and|rank|");
}

static void places_faults(void **state) {
  (void)state;
  assert_fault("", 0, "starts with a metric");
  assert_fault("of a", 0, "starts with a metric");
  assert_fault("m of", 4, "missing");
  assert_fault("m of by thread", 5, "missing");
  assert_fault("m while f and", 13, "missing");
  assert_fault("m by", 4, "missing");
  assert_fault("m while f of a", 10, "out of place");
  assert_fault("m by rank thread", 10, "out of place");
  assert_fault("m of 'a''", 5, "never closed");
  assert_fault("m of ''", 5, "between the quotes");
}

static void has_limits(void **state) {
  (void)state;
  g_autofree char *long_text = g_strnfill(QUESTION_MOST_BYTES + 1, 'm');
  assert_fault(long_text, -1, "at most 1000 bytes");
  g_autoptr(GString) clauses = g_string_new("m while f");
  for (int i = 0; i < QUESTION_MOST_CLAUSES; i++) g_string_append(clauses, " and f");
  assert_fault(clauses->str, (int)clauses->len - 1, "at most 16");
}

static void stays_inside_any_text(void **state) {
  (void)state;
  static const char *const pieces[] = {"of", "while", "and", "by", " ", " ", "'", "\"", "\xff"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 20000; round++) {
    g_autoptr(GString) text = g_string_new("m ");
    for (int i = 0; i < round % 16; i++)
      g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    struct question question;
    struct question_fault fault = {0};
    struct span span = question_parse(text->str, &question, &fault) ? question.of : fault.at;
    assert_true(0 <= span.start && span.start <= span.end && span.end <= (int)text->len);
    g_free(fault.message);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_parts),
                                     cmocka_unit_test(places_faults), cmocka_unit_test(has_limits),
                                     cmocka_unit_test(stays_inside_any_text)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

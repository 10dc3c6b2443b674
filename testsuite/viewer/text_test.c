/* The user's text stays text on a terminal, in JSON, in a page and in a spreadsheet. */
#include "viewer/text/text.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static void reads(char *seen, const char *wanted) {
  assert_string_equal(seen, wanted);
  free(seen);
}

static char *json(const char *text, size_t size) {
  char *result = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&result, &length);
  text_write_json(out, text, size);
  fclose(out);
  return result;
}

static char *csv(const char *text) {
  char *result = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&result, &length);
  text_write_csv(out, text);
  fclose(out);
  return result;
}

static void controls_are_neutralised(void **state G_GNUC_UNUSED) {
  reads(text_printable("a\033[2J\n\x7f"), "a?[2J??");
  reads(text_printable("\xc2\x9b\xe2\x80\x8f"), "??");
  reads(text_printable("caf\xe9 größe"), "caf\uFFFD größe");
}

static void width_is_in_columns(void **state G_GNUC_UNUSED) {
  assert_int_equal(text_width("größe"), 5);
  assert_int_equal(text_width("配列"), 4);
  assert_int_equal(text_width("e\u0301"), 1);
}

static void shortening_keeps_both_ends(void **state G_GNUC_UNUSED) {
  reads(text_shorten("flux.c:88", 9), "flux.c:88");
  reads(text_shorten("very_long_name.c:88", 11), "very_….c:88");
  reads(text_shorten("name", 1), "…");
}

static void shortening_never_overflows(void **state G_GNUC_UNUSED) {
  for (int width = 1; width < 20; width++) {
    g_autofree char *text = text_shorten("配列a配列e\u0301配列配列", width);
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_in_range(text_width(text), 1, width);
  }
}

static void wrapping_breaks_at_spaces(void **state G_GNUC_UNUSED) {
  reads(text_wrap("one two three four", 7, 2), "one two\n  three\n  four");
  reads(text_wrap("one two", G_MAXINT, 2), "one two");
}

static void json_cannot_end_a_script(void **state G_GNUC_UNUSED) {
  reads(json("</script>\"\\\n\t", 13), "\"\\u003c/script>\\\"\\\\\\n\\u0009\"");
  reads(json("a\0b\xff", 4), "\"a\uFFFDb\uFFFD\"");
}

static void csv_holds_no_formula(void **state G_GNUC_UNUSED) {
  reads(csv("mesh.field"), "mesh.field");
  reads(csv(""), "");
  reads(csv("a,\"b\"\n"), "\"a,\"\"b\"\"\n\"");
  reads(csv("=1+1"), "\"'=1+1\"");
  reads(csv("+a"), "\"'+a\"");
  reads(csv("-a"), "\"'-a\"");
  reads(csv("\t@a"), "\"'\t@a\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(controls_are_neutralised),   cmocka_unit_test(width_is_in_columns),
      cmocka_unit_test(shortening_keeps_both_ends), cmocka_unit_test(shortening_never_overflows),
      cmocka_unit_test(wrapping_breaks_at_spaces),  cmocka_unit_test(json_cannot_end_a_script),
      cmocka_unit_test(csv_holds_no_formula),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

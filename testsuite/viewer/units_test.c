/* The number formats, on the cases of figures.txt, which the page's tests read too. */
#include "nvmodel/units/units.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static char *formatted(const char *format, const double *n) {
  if (g_str_equal(format, "bytes")) return units_bytes(n[0]);
  if (g_str_equal(format, "seconds")) return units_seconds(n[0]);
  if (g_str_equal(format, "count")) return units_count(n[0]);
  if (g_str_equal(format, "share")) return units_share(n[0]);
  if (g_str_equal(format, "fraction")) return units_fraction(n[0]);
  if (g_str_equal(format, "estimated_share")) return units_estimated_share(n[0]);
  if (g_str_equal(format, "rough_share")) return units_rough_share(n[0], n[1]);
  if (g_str_equal(format, "rough_seconds")) return units_rough_seconds(n[0], n[1]);
  struct time_scale scale = {n[1], n[2]};
  if (g_str_equal(format, "sampled_share")) return units_sampled_share(scale, n[0]);
  assert_string_equal(format, "sampled_seconds");
  return units_sampled_seconds(scale, n[0]);
}

static void check(const char *line) {
  g_auto(GStrv) sides = g_strsplit(line, " = ", 2);
  g_auto(GStrv) words = g_strsplit(sides[0], " ", 4);
  double numbers[3] = {0};
  for (int i = 1; words[i]; i++) numbers[i - 1] = g_ascii_strtod(words[i], NULL);
  g_autofree char *figure = formatted(words[0], numbers);
  g_autofree char *seen = g_strconcat(sides[0], " = ", figure, NULL);
  assert_string_equal(seen, line);
}

static void every_case_reads_as_it_says(void **state G_GNUC_UNUSED) {
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(CASES, &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
  assert_true(g_strv_length(lines) > 40);
  for (char **line = lines; *line; line++)
    if (**line != '#') check(*line);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_reads_as_it_says)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

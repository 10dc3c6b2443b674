/* Which columns give way on a narrow terminal. */
#include "viewer/terminal/fit.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* A long name, a figure that stays, and two figures that may go. */
static void fits(int width, int name, int first, int second) {
  struct fit columns[] = {{40, 0, true}, {6, 0, false}, {8, 2, false}, {8, 1, false}};
  fit_columns(columns, G_N_ELEMENTS(columns), width);
  assert_int_equal(columns[0].width, name);
  assert_int_equal(columns[1].width, 6);
  assert_int_equal(columns[2].width, first);
  assert_int_equal(columns[3].width, second);
}

static void what_fits_is_left_alone(void **state G_GNUC_UNUSED) { fits(68, 40, 8, 8); }

static void long_names_shrink_first(void **state G_GNUC_UNUSED) { fits(60, 32, 8, 8); }

static void the_highest_rank_goes_first(void **state G_GNUC_UNUSED) { fits(45, 27, 0, 8); }

static void essentials_stay(void **state G_GNUC_UNUSED) {
  fits(20, 12, 0, 0);
  fits(1, 6, 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_fits_is_left_alone),
      cmocka_unit_test(long_names_shrink_first),
      cmocka_unit_test(the_highest_rank_goes_first),
      cmocka_unit_test(essentials_stay),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

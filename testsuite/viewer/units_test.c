/* Human units, above all where rounding crosses into the next one. */
#include "nvmodel/units/units.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static void reads(char *seen, const char *wanted) {
  assert_string_equal(seen, wanted);
  g_free(seen);
}

static void bytes(void **state G_GNUC_UNUSED) {
  reads(units_bytes(0), "0 B");
  reads(units_bytes(1023), "1023 B");
  reads(units_bytes(1024), "1 KiB");
  reads(units_bytes(1048575), "1 MiB");
  reads(units_bytes(100 << 20), "100 MiB");
  reads(units_bytes(2.5 * (1 << 30)), "2.5 GiB");
  reads(units_bytes(0x1p72), "4096 EiB");
}

static void seconds(void **state G_GNUC_UNUSED) {
  reads(units_seconds(0), "0 s");
  reads(units_seconds(4.2e-5), "42 µs");
  reads(units_seconds(0.01254), "12.5 ms");
  reads(units_seconds(0.9999), "1 s");
  reads(units_seconds(86400), "86400 s");
}

static void counts(void **state G_GNUC_UNUSED) {
  reads(units_count(9999), "9999");
  reads(units_count(10000), "10 k");
  reads(units_count(999999), "1 M");
  reads(units_count(1.25e9), "1.25 G");
}

static void a_small_share_is_not_zero(void **state G_GNUC_UNUSED) {
  reads(units_share(0), "0.0 %");
  reads(units_share(1e-5), "<0.1 %");
  reads(units_share(0.612), "61.2 %");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bytes),
      cmocka_unit_test(seconds),
      cmocka_unit_test(counts),
      cmocka_unit_test(a_small_share_is_not_zero),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

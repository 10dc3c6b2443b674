/* The fast clock keeps to the system's. */
#include "maprt/events/waits.h"
#include "maprt/team/clock.h"
#include "testsuite/maprt/fixture.h"

enum { MILLISECOND = 1000000, TOLERANCE = 10000 };

static void follow(struct clock *clock, uint64_t nanoseconds) {
  for (uint64_t end = clock_now() + nanoseconds, before = 0; before < end;) {
    uint64_t told = clock->told;
    before = clock_now();
    uint64_t time = clock_read(clock);
    assert_in_range(time, before - TOLERANCE, clock_now() + TOLERANCE);
    assert_true(time >= told);
  }
}

static void it_lies_between_two_readings_of_the_systems(void **state) {
  (void)state;
  struct clock clock = {0};
  follow(&clock, 20 * MILLISECOND);
}

/* As when a thread moves to a processor whose counter is far ahead or behind. */
static void it_outlasts_a_jump_of_the_counter(void **state) {
  (void)state;
  struct clock clock = {0};
  for (int64_t jump = -(1LL << 40); jump <= 1LL << 40; jump += 1LL << 41) {
    follow(&clock, 5 * MILLISECOND);
    clock.latest.ticks += jump;
    clock.base.ticks += jump;
    follow(&clock, 5 * MILLISECOND);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_lies_between_two_readings_of_the_systems),
      cmocka_unit_test(it_outlasts_a_jump_of_the_counter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* How often a check chooses the probed copy, and with what weight. The clock steers the intervals,
 * so nothing here expects more of them than that they grow. */
#include "maprt/checks/intervals.h"
#include "maprt/thread/budget.h"
#include "testsuite/maprt/fixture.h"

#include <pthread.h>

enum { OFTEN = 4000000 };

static struct __parlance_check open_check(unsigned long traits) {
  struct __parlance_check check = {.id = new_slot(traits)};
  intervals_open(&check);
  return check;
}

/* Does what instrumented code does. Zero stands for the clean copy. */
static uint64_t enter_sparingly(struct __parlance_check *check, uint64_t least) {
  if (!check->offset || --*(long *)((char *)__builtin_thread_pointer() + check->offset) >= 0)
    return 0;
  ENTERED thread = runtime_enter();
  return intervals_weigh(thread, check, least);
}

static uint64_t enter(struct __parlance_check *check) { return enter_sparingly(check, 1); }

static struct total enter_often(struct __parlance_check *check, int times) {
  struct total total = {0};
  for (int i = 0; i < times; i++) {
    uint64_t weight = enter(check);
    total.events += weight > 0;
    total.amount += weight;
  }
  return total;
}

static const struct segment_check *listing_of(const struct __parlance_check *check) {
  for (size_t i = 0;; i++) {
    const struct segment_check *entry = entry_at(segment, CHUNK_CHECKS, sizeof *entry, i);
    if (!entry || entry->id == check->id) return entry;
  }
}

static void assert_near(uint64_t value, uint64_t truth, uint64_t percent) {
  assert_in_range(value, truth - truth * percent / 100, truth + truth * percent / 100);
}

static int spend_the_budget(void **state) {
  (void)state;
  budget_set(NULL, NULL);
  /* It has run for long enough to be in no debt, which would make the intervals longer. */
  *account_of(local.thread) =
      (struct account){.exact_counting = 1000000000000, .time = 1000000000000};
  return 0;
}

static void each_entry_is_probed_while_the_budget_lasts(void **state) {
  (void)state;
  struct __parlance_check check = open_check(0);
  struct total total = enter_often(&check, 10000);
  assert_int_equal(total.events, 10000);
  assert_int_equal(total.amount, 10000);
  assert_null(listing_of(&check));
}

static void a_cold_check_stays_exact_after_that(void **state) {
  (void)state;
  struct __parlance_check check = open_check(0);
  assert_int_equal(enter_often(&check, 30).events, 30);
  assert_null(listing_of(&check));
}

static void a_busy_check_skips_entries_and_weighs_the_rest(void **state) {
  (void)state;
  struct __parlance_check check = open_check(0);
  struct total total = enter_often(&check, OFTEN);
  assert_in_range(total.events, 1, OFTEN / 20);
  assert_near(total.amount, OFTEN, 1);
  assert_non_null(listing_of(&check));
  assert_false(listing_of(&check)->is_closed);
}

static void an_exact_run_skips_nothing(void **state) {
  (void)state;
  struct __parlance_check check = open_check(0);
  budget_set(NULL, "1");
  assert_int_equal(enter_often(&check, OFTEN).events, OFTEN);
  assert_null(listing_of(&check));
}

static void an_interpreter_opens_only_for_an_exact_run(void **state) {
  (void)state;
  struct __parlance_check closed = open_check(__parlance_trait_only_exact);
  assert_int_equal(enter(&closed), 0);
  assert_non_null(listing_of(&closed));
  assert_true(listing_of(&closed)->is_closed);
  budget_set(NULL, "1");
  struct __parlance_check open = open_check(__parlance_trait_only_exact);
  assert_int_equal(enter(&open), 1);
  assert_null(listing_of(&open));
}

/* A fixed interval would see only some of a pattern's phases. */
static void no_phase_of_a_pattern_is_favoured(void **state) {
  (void)state;
  enum { PHASES = 4, INTERVAL = 16 };
  struct __parlance_check check = open_check(0);
  uint64_t totals[PHASES] = {0};
  budget_set(NULL, "1"); /* so that the clock has no say */
  for (int i = 0; i < OFTEN; i++) totals[i % PHASES] += enter_sparingly(&check, INTERVAL);
  for (int i = 0; i < PHASES; i++) assert_near(totals[i], OFTEN / PHASES, 2);
  assert_non_null(listing_of(&check));
}

static void checks_that_share_a_countdown_get_their_own_parts(void **state) {
  (void)state;
  enum { CHECKS = 2 * COUNTDOWNS - 2, ROUNDS = 1000, INTERVAL = 8 };
  static struct __parlance_check checks[CHECKS];
  uint64_t totals[2] = {0};
  budget_set(NULL, "1");
  for (int i = 0; i < CHECKS; i++) checks[i] = open_check(0);
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < CHECKS; i++)
      for (int again = 0; again < (i < CHECKS / 2 ? 1 : 3); again++)
        totals[i >= CHECKS / 2] += enter_sparingly(&checks[i], INTERVAL);
  assert_int_equal(checks[0].offset, checks[CHECKS / 2].offset);
  assert_near(totals[0], ROUNDS * CHECKS / 2, 2);
  assert_near(totals[1], 3 * ROUNDS * CHECKS / 2, 2);
}

enum { SHORT_THREADS = 200, ENTRIES_OF_EACH = 150, LONG_INTERVAL = 100 };

static void *enter_briefly(void *check) {
  uint64_t total = 0;
  for (int i = 0; i < ENTRIES_OF_EACH; i++) total += enter_sparingly(check, LONG_INTERVAL);
  intervals_end_thread(local.thread);
  thread_end(local.thread, 1);
  return (void *)total;
}

static void a_short_thread_leaves_its_last_entries_to_the_next(void **state) {
  (void)state;
  struct __parlance_check check = open_check(0);
  uint64_t total = 0;
  budget_set(NULL, "1");
  for (int i = 0; i < SHORT_THREADS; i++) {
    pthread_t thread;
    void *weights;
    assert_int_equal(pthread_create(&thread, NULL, enter_briefly, &check), 0);
    pthread_join(thread, &weights);
    total += (uintptr_t)weights;
  }
  assert_near(total, (uint64_t)SHORT_THREADS * ENTRIES_OF_EACH, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_entry_is_probed_while_the_budget_lasts),
      cmocka_unit_test_setup(a_cold_check_stays_exact_after_that, spend_the_budget),
      cmocka_unit_test_setup(a_busy_check_skips_entries_and_weighs_the_rest, spend_the_budget),
      cmocka_unit_test_setup(an_exact_run_skips_nothing, spend_the_budget),
      cmocka_unit_test_setup(an_interpreter_opens_only_for_an_exact_run, spend_the_budget),
      cmocka_unit_test(no_phase_of_a_pattern_is_favoured),
      cmocka_unit_test(a_short_thread_leaves_its_last_entries_to_the_next),
      cmocka_unit_test(checks_that_share_a_countdown_get_their_own_parts),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

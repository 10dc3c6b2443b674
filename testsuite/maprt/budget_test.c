/* The cost model's decisions, on made-up samples. */
#include "maprt/thread/budget.h"
#include "testsuite/maprt/fixture.h"

enum { SAMPLE = 4000000, PERCENT = SAMPLE / 100, SECOND = 250 };

static void work(struct account *account, int samples, struct expense each) {
  each.time = SAMPLE;
  for (int i = 0; i < samples; i++) budget_book(account, each);
}

static bool is_over(const char *share, uint64_t percent) {
  budget_set(share, NULL);
  uint64_t allowed = budget_scale(DEFAULT_BUDGET_PER_MILLION);
  budget_set(NULL, NULL);
  return percent * 10000 > allowed;
}

static void the_share_is_read_or_left_at_three_percent(void **state) {
  (void)state;
  assert_true(is_over("0.105", 11) && !is_over("0.105", 10));
  assert_true(is_over(".5", 51) && !is_over("0.50000000000000000000000001", 49));
  assert_true(is_over("0.00000100", 1) && !is_over("1.0", 99));
  static const char *const bad[] = {
      NULL, "", "0", "-1", "3", "3%", "0.1.2", "nan", "99999999999999"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    assert_true(is_over(bad[i], 4) && !is_over(bad[i], 2));
}

static void looks_are_allowed_at_first_and_then_earned(void **state) {
  (void)state;
  struct account account = {.looking = 10 * PERCENT};
  assert_true(budget_allows_looks(&account));
  account.looking = (uint64_t)PERCENT * SECOND;
  assert_false(budget_allows_looks(&account));
  work(&account, 10 * SECOND, (struct expense){0});
  assert_true(budget_allows_looks(&account));
}

static uint64_t count_while_allowed(struct account *account) {
  uint64_t before = account->counting;
  while (budget_allows_exactness(account) && account->counting < 1000UL * PERCENT * SECOND) {
    budget_charge(account, 1000);
    budget_note_entry(account, false);
  }
  return account->counting - before;
}

static void threads_share_one_first_allowance_and_then_earn_their_own(void **state) {
  (void)state;
  struct account first = {0}, second = {0};
  assert_in_range(count_while_allowed(&first), PERCENT * SECOND / 10, 3 * PERCENT * SECOND);
  assert_int_equal(count_while_allowed(&second), 0);
  work(&second, SECOND, (struct expense){0});
  assert_in_range(count_while_allowed(&second), PERCENT * SECOND / 10, 3 * PERCENT * SECOND);
  assert_int_equal(count_while_allowed(&first), 0);
}

static void an_exact_run_may_spend_anything(void **state) {
  (void)state;
  struct account account = {.exact_counting = 1000UL * SAMPLE * SECOND};
  assert_false(budget_allows_exactness(&account));
  budget_set(NULL, "1");
  assert_true(budget_allows_exactness(&account));
  budget_set(NULL, "0");
  assert_false(budget_allows_exactness(&account));
}

static void estimating_leaves_the_allowance_for_new_code(void **state) {
  (void)state;
  struct account account = {0};
  work(&account, SECOND, (struct expense){0});
  for (int i = 0; i < SECOND; i++) {
    budget_note_entry(&account, true);
    budget_charge(&account, SAMPLE);
  }
  budget_note_entry(&account, false);
  assert_true(budget_allows_exactness(&account));
}

static void new_code_does_not_pay_for_what_busy_code_overdrew(void **state) {
  (void)state;
  struct account account = {.counting = 50UL * PERCENT * SECOND,
                            .exact_counting = 50UL * PERCENT * SECOND};
  assert_false(budget_allows_exactness(&account));
  work(&account, SECOND / 10, (struct expense){0});
  assert_true(budget_allows_exactness(&account));
}

static void the_strain_follows_the_debt(void **state) {
  (void)state;
  struct account account = {0};
  assert_int_equal(budget_strain(&account), 1);
  budget_charge(&account, (uint64_t)PERCENT * SECOND);
  uint64_t strain = budget_strain(&account);
  assert_true(strain > 1);
  budget_charge(&account, (uint64_t)PERCENT * SECOND);
  assert_true(budget_strain(&account) > strain);
  work(&account, 10 * SECOND, (struct expense){0});
  assert_int_equal(budget_strain(&account), 1);
}

static void the_sample_rate_answers_only_to_its_own_cost(void **state) {
  (void)state;
  struct account account = {0};
  work(&account, 8 * SECOND, (struct expense){.probes = 50 * PERCENT, .sampling = PERCENT / 4});
  assert_int_equal(account.sample_doublings, 0);
  work(&account, SECOND, (struct expense){.sampling = 5 * PERCENT});
  assert_int_equal(account.sample_doublings, MOST_SAMPLE_DOUBLINGS);
  work(&account, SECOND, (struct expense){.sampling = PERCENT / 10});
  assert_int_equal(account.sample_doublings, 0);
}

static void a_short_run_keeps_its_samples_unless_the_budget_is_tight(void **state) {
  (void)state;
  struct account usual = {0}, tight = {0};
  work(&usual, SECOND, (struct expense){.sampling = 2 * PERCENT});
  budget_set("0.01", NULL);
  work(&tight, SECOND, (struct expense){.sampling = 2 * PERCENT});
  budget_set(NULL, NULL);
  assert_int_equal(usual.sample_doublings, 0);
  assert_int_equal(tight.sample_doublings, MOST_SAMPLE_DOUBLINGS);
}

static void rare_entries_cost_more_than_those_in_a_row(void **state) {
  (void)state;
  struct account exact = {0}, rare = {0};
  for (int i = 0; i < 2; i++) {
    budget_note_entry(&exact, false);
    budget_note_entry(&rare, true);
    budget_charge(&exact, i ? 0 : 100);
    budget_charge(&rare, i ? 0 : 100);
  }
  assert_in_range(exact.counting, 100, 100 + 2 * COST_OF_CHECK);
  assert_true(rare.counting >= COST_OF_RARE_ENTRY + RARE_REQUEST_FACTOR * 100);
  assert_int_equal(budget_unseen_probe_time(&rare), 2 * COST_OF_RARE_PROBED_CODE);
}

static void clean_entries_are_charged_once(void **state) {
  (void)state;
  struct account account = {.clean_entries = 10000000};
  budget_set_check_cost(500);
  assert_int_equal(budget_unseen_probe_time(&account), 5000000);
  work(&account, 1, (struct expense){.probes = SAMPLE});
  assert_int_equal(budget_unseen_probe_time(&account), 1000000);
  work(&account, 1, (struct expense){.probes = SAMPLE});
  assert_int_equal(budget_unseen_probe_time(&account), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_share_is_read_or_left_at_three_percent),
      cmocka_unit_test(looks_are_allowed_at_first_and_then_earned),
      cmocka_unit_test(threads_share_one_first_allowance_and_then_earn_their_own),
      cmocka_unit_test(an_exact_run_may_spend_anything),
      cmocka_unit_test(estimating_leaves_the_allowance_for_new_code),
      cmocka_unit_test(new_code_does_not_pay_for_what_busy_code_overdrew),
      cmocka_unit_test(the_strain_follows_the_debt),
      cmocka_unit_test(the_sample_rate_answers_only_to_its_own_cost),
      cmocka_unit_test(a_short_run_keeps_its_samples_unless_the_budget_is_tight),
      cmocka_unit_test(rare_entries_cost_more_than_those_in_a_row),
      cmocka_unit_test(clean_entries_are_charged_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

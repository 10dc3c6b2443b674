/* Counting and thinning. The runtime's random numbers have a fixed seed. */
#include "maprt/arrays.h"
#include "maprt/requests.h"
#include "maprt/thinning.h"
#include "testsuite/maprt/fixture.h"

#include <pthread.h>

#define AREA(number) ((uintptr_t)(number) << 32)

static struct __parlance_gate open_gate(unsigned long traits) {
  return (struct __parlance_gate){thinning_open_offset(), new_gate(traits)};
}

static uint32_t new_array(uintptr_t begin) {
  arrays_add_static(new_gate(0), begin, 4096);
  return shadow_find(begin);
}

static void tally(struct __parlance_gate *gate, uintptr_t address, unsigned long count) {
  long *countdown = (long *)((char *)__builtin_thread_pointer() + gate->offset);
  if ((*countdown -= (long)count) > 0) return;
  local.probes.tallies[0] = (struct __parlance_tally){address, count};
  request_serve((unsigned long)gate + __parlance_request_tally, count << 8 | 1);
}

static struct total counted(const struct __parlance_gate *gate, long context) {
  return total_of(segment, (struct query){RECORD_COUNT, gate->id, context, ANY, ANY});
}

static void assert_near(uint64_t value, uint64_t truth, uint64_t percent) {
  assert_in_range(value, truth - truth * percent / 100, truth + truth * percent / 100);
}

static void an_address_brings_its_array_and_its_size(void **state) {
  (void)state;
  struct __parlance_gate gate = open_gate(0);
  uint32_t array = new_array(AREA(1));
  tally(&gate, AREA(1) | 8UL << __parlance_size_shift, 10);
  tally(&gate, AREA(1) - 16, 1);
  tally(&gate, AREA(1) - 24, 2);
  tally(&gate, 0, 4);
  assert_int_equal(counted(&gate, array).amount, 80);
  assert_int_equal(counted(&gate, 0).amount, 7);
}

static void only_a_teams_first_thread_counts_for_it(void **state) {
  (void)state;
  struct __parlance_gate gate = open_gate(__parlance_trait_once_per_team);
  for (int index = 3; index >= 0; index--) {
    local.thread->teamwork.membership.index = index;
    tally(&gate, 0, 1);
  }
  assert_int_equal(counted(&gate, ANY).amount, 1);
}

static void the_first_million_are_exact(void **state) {
  (void)state;
  struct __parlance_gate gate = open_gate(0);
  for (int i = 0; i < THINNING_EXACT_REQUESTS; i++) tally(&gate, 0, 3);
  assert_int_equal(counted(&gate, ANY).amount, 3 * THINNING_EXACT_REQUESTS);
  assert_false(counted(&gate, ANY).estimated);
}

static void some_gates_are_never_thinned(void **state) {
  (void)state;
  struct __parlance_gate marked = open_gate(__parlance_trait_never_thin);
  struct __parlance_gate heavy = open_gate(0);
  for (int i = 0; i < 2500000; i++) {
    tally(&marked, 0, 1);
    tally(&heavy, 0, 5000);
  }
  assert_int_equal(counted(&marked, ANY).events, 2500000);
  assert_int_equal(counted(&heavy, ANY).events, 2500000);
}

/* A fixed period would see only one of the arrays, and plain sampling would favour long loops. */
static void thinning_is_unbiased(void **state) {
  (void)state;
  enum { ROUNDS = 10000000 };
  struct __parlance_gate gate = open_gate(0);
  uint32_t brief = new_array(AREA(2));
  uint32_t lengthy = new_array(AREA(3));
  for (int i = 0; i < ROUNDS; i++) {
    tally(&gate, AREA(2), 4);
    tally(&gate, AREA(3), 12);
  }
  assert_near(counted(&gate, brief).amount, 4UL * ROUNDS, 3);
  assert_near(counted(&gate, lengthy).amount, 12UL * ROUNDS, 3);
  assert_true(counted(&gate, brief).estimated);
  assert_true(counted(&gate, ANY).events < 1200000);
}

static void *tally_briefly(void *gate) {
  for (int i = 0; i < 1000; i++) tally(gate, 0, 1);
  thread_end(local.thread, 1);
  return NULL;
}

static void short_threads_lose_nothing_at_a_thinned_gate(void **state) {
  (void)state;
  struct __parlance_gate gate = open_gate(0);
  while (gate.offset == thinning_open_offset()) tally(&gate, 0, 1);
  uint64_t before = counted(&gate, ANY).amount;
  for (int i = 0; i < 100; i++) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, tally_briefly, &gate), 0);
    pthread_join(thread, NULL);
  }
  assert_int_equal(counted(&gate, ANY).amount - before, 100000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_address_brings_its_array_and_its_size),
      cmocka_unit_test(only_a_teams_first_thread_counts_for_it),
      cmocka_unit_test(the_first_million_are_exact),
      cmocka_unit_test(some_gates_are_never_thinned),
      cmocka_unit_test(thinning_is_unbiased),
      cmocka_unit_test(short_threads_lose_nothing_at_a_thinned_gate),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

/* Counting, on the quick path and on the full one. */
#include "maprt/counting/record_cache.h"
#include "maprt/counting/requests.h"
#include "maprt/memory/arrays.h"
#include "maprt/sas/slots.h"
#include "testsuite/maprt/fixture.h"

#include <pthread.h>

#define AREA(number) ((uintptr_t)(number) << 32)

enum { OFTEN = 10000 };

static uint32_t new_array(uintptr_t begin) {
  arrays_add_static(new_slot(0), begin, 4096);
  return shadow_find(begin);
}

static void tally(struct __parlance_slot *slot, uintptr_t address, unsigned long count) {
  local.probes.tallies[0] = (struct __parlance_tally){address, count};
  request_serve((unsigned long)slot + __parlance_request_tally, 1, 1);
}

static struct total counted(const struct __parlance_slot *slot, long context) {
  return total_of(segment, (struct query){RECORD_COUNT, slot->id, context, ANY, ANY});
}

static void an_address_brings_its_array_and_its_size(void **state) {
  (void)state;
  struct __parlance_slot slot = open_slot(0);
  uint32_t array = new_array(AREA(1));
  tally(&slot, AREA(1) | 8UL << __parlance_size_shift, 10);
  tally(&slot, AREA(1) - 16, 1);
  tally(&slot, AREA(1) - 24, 2);
  tally(&slot, 0, 4);
  assert_int_equal(counted(&slot, array).amount, 80);
  assert_int_equal(counted(&slot, 0).amount, 7);
}

/* Often enough for the quick path to serve most of them. */
static void touch_often(struct __parlance_slot *slot, uintptr_t address) {
  for (int i = 0; i < OFTEN / 2; i++) {
    request_serve((unsigned long)slot, address, 1);
    tally(slot, address, 1);
  }
}

static void a_size_counts_on_the_quick_path_too(void **state) {
  (void)state;
  struct __parlance_slot slot = open_slot(0);
  touch_often(&slot, 24UL << __parlance_size_shift);
  assert_int_equal(counted(&slot, ANY).amount, 24 * OFTEN);
}

static void memory_that_is_reused_counts_for_its_new_array(void **state) {
  (void)state;
  static const size_t sizes[] = {1 << 20, 48, 4096, 1 << 20, 4096, 48};
  struct __parlance_slot slot = open_slot(0);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    uint32_t array = context_of_declaration(new_slot(0), CONTEXT_STATIC);
    assert_true(shadow_add(AREA(4), sizes[i], array));
    touch_often(&slot, AREA(4) + 16);
    shadow_remove(AREA(4));
    assert_int_equal(counted(&slot, array).amount, OFTEN);
  }
  shadow_erase(AREA(4), 1 << 20);
  touch_often(&slot, AREA(4) + 16);
  assert_int_equal(counted(&slot, 0).amount, OFTEN);
}

static void a_suballocation_hides_its_pool_while_it_lives(void **state) {
  (void)state;
  struct __parlance_slot slot = open_slot(0);
  uint32_t pool = new_array(AREA(5));
  struct extent suballocation = {AREA(5), 64, context_of_declaration(new_slot(0), CONTEXT_STATIC)};
  touch_often(&slot, AREA(5));
  assert_true(shadow_add_suballocation(suballocation));
  touch_often(&slot, AREA(5));
  touch_often(&slot, AREA(5) + 64);
  shadow_remove_suballocation(suballocation);
  touch_often(&slot, AREA(5));
  assert_int_equal(counted(&slot, suballocation.owner).amount, OFTEN);
  assert_int_equal(counted(&slot, pool).amount, 3 * OFTEN);
}

static void a_stack_array_counts_only_while_in_scope(void **state) {
  (void)state;
  struct __parlance_slot slot = open_slot(0);
  uint32_t first = new_slot(0), second = new_slot(0), outer = new_slot(0);
  arrays_add_stack(local.thread, AREA(6), 1 << 20);
  local.probes.stack_arrays[0] = (struct __parlance_stack_array){AREA(6) + 64, 64, outer};
  local.probes.stack_arrays[1] = (struct __parlance_stack_array){AREA(6), 64, first};
  local.probes.stack_array_count = 2;
  touch_often(&slot, AREA(6));
  local.probes.stack_arrays[1].slot_id = second;
  touch_often(&slot, AREA(6));
  touch_often(&slot, AREA(6) + 64);
  touch_often(&slot, AREA(6));
  local.probes.stack_array_count = 1;
  touch_often(&slot, AREA(6));
  local.probes.stack_array_count = 0;
  assert_int_equal(counted(&slot, slot_contexts[first]).amount, OFTEN);
  assert_int_equal(counted(&slot, slot_contexts[second]).amount, 2 * OFTEN);
  assert_int_equal(counted(&slot, slot_contexts[outer]).amount, OFTEN);
  assert_int_equal(counted(&slot, 0).amount, OFTEN);
}

static void more_callers_than_record_cache_are_told_apart(void **state) {
  (void)state;
  enum { CALLERS = 2 * CACHED_KEYS, ROUNDS = 5 };
  struct __parlance_slot slot = open_slot(0);
  uint32_t first = new_slot(0);
  for (int i = 1; i < CALLERS; i++) new_slot(0);
  for (uint32_t i = 0; i < ROUNDS * CALLERS; i++) {
    call_at(0, first + i % CALLERS);
    for (int again = 0; again < 2; again++) tally(&slot, 0, 1 + i % CALLERS);
  }
  local.probes.depth = 0;
  for (uint32_t i = 0; i < CALLERS; i += CALLERS / 8 + 1) {
    struct query query = {RECORD_COUNT, slot.id, ANY, first + i, ANY};
    assert_int_equal(total_of(segment, query).amount, 2 * ROUNDS * (1 + i));
  }
}

/* The quick path gives up at an array that is new to the slot, in the middle of a request. */
static void each_tally_of_a_request_counts_once(void **state) {
  (void)state;
  struct __parlance_slot slots[] = {open_slot(0), open_slot(0), open_slot(0), open_slot(0)};
  uint32_t usual = new_array(AREA(7)), late = new_array(AREA(8));
  for (int i = 0; i < OFTEN; i++) {
    for (int j = 0; j < 4; j++) local.probes.tallies[j] = (struct __parlance_tally){AREA(7), 2};
    local.probes.tallies[0].count = i % 2;
    if (i >= OFTEN - 10) local.probes.tallies[2].address = AREA(8);
    request_serve((unsigned long)slots + __parlance_request_tally, 4, 1);
  }
  assert_int_equal(counted(&slots[0], usual).amount, OFTEN / 2);
  assert_int_equal(counted(&slots[1], usual).amount, 2 * OFTEN);
  assert_int_equal(counted(&slots[2], usual).amount, 2 * OFTEN - 20);
  assert_int_equal(counted(&slots[2], late).amount, 20);
  assert_int_equal(counted(&slots[3], usual).amount, 2 * OFTEN);
}

/* Returns what is in the thread's own record. */
static void *touch_and_end(void *argument) {
  struct __parlance_slot *slot = argument;
  touch_often(slot, 0);
  const struct segment_record *record = records_look_up(
      &local.thread->records, &(struct segment_record){RECORD_COUNT, .count.slot = slot->id});
  thread_end(local.thread, 1);
  return (void *)(record ? record->count.executions : 0);
}

static void a_thread_never_counts_into_the_records_of_one_that_ended(void **state) {
  (void)state;
  struct __parlance_slot slot = open_slot(0);
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    void *amount;
    assert_int_equal(pthread_create(&thread, NULL, touch_and_end, &slot), 0);
    pthread_join(thread, &amount);
    assert_int_equal((uintptr_t)amount, OFTEN);
  }
}

static void only_a_teams_first_thread_counts_for_it(void **state) {
  (void)state;
  struct __parlance_slot slot = open_slot(__parlance_trait_once_per_team);
  for (int index = 3; index >= 0; index--) {
    local.thread->team_index = index;
    touch_often(&slot, 0);
  }
  local.thread->team_index = 1;
  touch_often(&slot, 0);
  local.thread->team_index = 0;
  assert_int_equal(counted(&slot, ANY).amount, OFTEN);
}

static void a_weight_multiplies_each_count(void **state) {
  (void)state;
  struct __parlance_slot slots[] = {open_slot(0), open_slot(0)}, touched = open_slot(0);
  for (int i = 0; i < OFTEN; i++) {
    local.probes.tallies[0] = (struct __parlance_tally){0, 2};
    local.probes.tallies[1] = (struct __parlance_tally){8UL << __parlance_size_shift, 3};
    request_serve((unsigned long)slots + __parlance_request_tally, 2, 7);
    request_serve((unsigned long)&touched, 0, 1UL << 33);
  }
  assert_int_equal(counted(&slots[0], ANY).amount, 7 * 2 * OFTEN);
  assert_int_equal(counted(&slots[1], ANY).amount, 7 * 8 * 3 * OFTEN);
  assert_int_equal(counted(&touched, ANY).amount, (1UL << 33) * OFTEN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_address_brings_its_array_and_its_size),
      cmocka_unit_test(a_size_counts_on_the_quick_path_too),
      cmocka_unit_test(memory_that_is_reused_counts_for_its_new_array),
      cmocka_unit_test(a_suballocation_hides_its_pool_while_it_lives),
      cmocka_unit_test(a_stack_array_counts_only_while_in_scope),
      cmocka_unit_test(more_callers_than_record_cache_are_told_apart),
      cmocka_unit_test(each_tally_of_a_request_counts_once),
      cmocka_unit_test(a_thread_never_counts_into_the_records_of_one_that_ended),
      cmocka_unit_test(only_a_teams_first_thread_counts_for_it),
      cmocka_unit_test(a_weight_multiplies_each_count),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

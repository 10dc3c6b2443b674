/* Pools and their suballocations, lifetimes, and the bins that probes see. */
#include "maprt/counting/requests.h"
#include "maprt/events/heap.h"
#include "testsuite/maprt/fixture.h"

#define AREA(number) ((uintptr_t)(number) << 32)

enum { POOL = 1 << 22, LARGE = 100001, MEDIUM = 777 };

static uint32_t allocate_in(uint32_t call, uintptr_t begin, size_t size) {
  call_at(0, call);
  heap_allocated((void *)begin, size, NULL, 0);
  return shadow_find(begin);
}

static uint32_t carve(struct __parlance_slot *call, uintptr_t begin, size_t size) {
  call_at(0, call->id);
  local.probes.tallies[0] = (struct __parlance_tally){begin, size};
  request_serve((unsigned long)call + __parlance_request_suballocate, 0, 1);
  return shadow_find(begin);
}

static void suballocations_leave_the_rest_to_the_pool_and_end_with_it(void **state) {
  (void)state;
  struct __parlance_slot first = open_slot(0), second = open_slot(0);
  uint32_t pool = allocate_in(new_slot(0), AREA(1), POOL), large = 0, medium = 0;
  for (int step = 0; step < 3; step++) {
    large = carve(&first, AREA(1), LARGE);
    medium = carve(&second, AREA(1) + LARGE, MEDIUM);
  }
  assert_int_equal(shadow_find(AREA(1) + LARGE - 1), large);
  assert_int_equal(shadow_find(AREA(1) + LARGE + MEDIUM - 1), medium);
  assert_int_equal(shadow_find(AREA(1) + LARGE + MEDIUM), pool);
  const struct segment_context *entry = context_with_id(segment, medium);
  assert_int_equal(entry->kind, CONTEXT_SUBALLOCATED);
  assert_int_equal(entry->peak_bytes, MEDIUM);
  assert_int_equal(entry->largest_block, MEDIUM);
  heap_freeing((void *)AREA(1));
  assert_int_equal(entry->live_bytes, 0);
  assert_int_equal(entry->timed_lives, 3);
  assert_int_equal(context_with_id(segment, pool)->live_bytes, 0);
  assert_int_equal(shadow_find(AREA(1)), pool);
}

static void small_suballocations_are_kept_to_the_byte_until_there_are_masses(void **state) {
  (void)state;
  struct __parlance_slot call = open_slot(0);
  uint32_t pool = allocate_in(new_slot(0), AREA(5), POOL),
           suballocation = carve(&call, AREA(5) + 3, 40);
  assert_int_equal(shadow_find(AREA(5) + 42), suballocation);
  assert_int_equal(shadow_find(AREA(5) + 43), pool);
  for (uintptr_t i = 1; i < 2000 && call.state; i++) carve(&call, AREA(5) + 3 + 40 * i, 40);
  assert_int_equal(call.state, 0);
  heap_freeing((void *)AREA(5));
  assert_int_equal(context_with_id(segment, suballocation)->live_bytes, 0);
}

static void a_wrapper_carves_nothing_and_is_closed(void **state) {
  (void)state;
  struct __parlance_slot call = open_slot(0);
  for (int i = 0; i < 5000 && call.state; i++) {
    uint32_t block = allocate_in(call.id, AREA(2), MEDIUM + 64);
    assert_int_equal(carve(&call, AREA(2) + 64, MEDIUM), block);
    heap_freeing((void *)AREA(2));
  }
  assert_int_equal(call.state, 0);
}

static void a_growing_pool_shows_itself_with_its_second_suballocation(void **state) {
  (void)state;
  struct __parlance_slot call = open_slot(0);
  uint32_t pool = allocate_in(call.id, AREA(3), POOL);
  assert_int_equal(carve(&call, AREA(3), LARGE), pool);
  uint32_t suballocation = carve(&call, AREA(3) + LARGE, LARGE);
  assert_int_not_equal(suballocation, pool);
  assert_int_equal(shadow_find(AREA(3)), suballocation);
}

static void probes_see_the_bins_that_are_written(void **state) {
  (void)state;
  struct __parlance_slot slot = open_slot(__parlance_trait_writes);
  uint32_t array = allocate_in(new_slot(0), AREA(4), 32 * SEGMENT_HEAT_BINS);
  for (int i = 0; i < 100000; i++) request_serve((unsigned long)&slot, AREA(4) + 32 * 700UL, 1);
  assert_in_range(
      total_of(segment, (struct query){RECORD_HEAT, 700, array, ANY, HEAT_WRITTEN}).events, 95000,
      100000);
  assert_int_equal(
      total_of(segment, (struct query){RECORD_HEAT, ANY, array, ANY, HEAT_READ}).events, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(suballocations_leave_the_rest_to_the_pool_and_end_with_it),
      cmocka_unit_test(small_suballocations_are_kept_to_the_byte_until_there_are_masses),
      cmocka_unit_test(a_wrapper_carves_nothing_and_is_closed),
      cmocka_unit_test(a_growing_pool_shows_itself_with_its_second_suballocation),
      cmocka_unit_test(probes_see_the_bins_that_are_written)};
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

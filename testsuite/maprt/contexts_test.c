/* Which context memory gets, and the totals of each. */
#include "maprt/events/heap.h"
#include "maprt/memory/arrays.h"
#include "maprt/os/images.h"
#include "maprt/sas/addresses.h"
#include "maprt/sas/sas.h"
#include "testsuite/maprt/fixture.h"

#define AREA(number) ((char *)((uintptr_t)(number) << 32))
#define FLOWS(from, to) ((unsigned long)((to) + 1) << (4 * (from)))

enum { RESULT = __parlance_channel_result, ARGUMENT = __parlance_channel_first_argument };

static uint32_t context_at(const void *address) {
  return arrays_find(local.thread, (uintptr_t)address);
}

static const struct segment_context *totals_at(const void *address) {
  heap_settle(local.thread);
  return context_with_id(segment, context_at(address));
}

static uint32_t allocate_under(uint32_t outer, uint32_t keeper, uint32_t wrapper, uint32_t inner) {
  call_at(0, outer);
  call_at(1, keeper);
  call_at(2, wrapper);
  call_at(3, inner);
  return context_of_allocation(sas_current(&local.probes));
}

static void a_context_is_the_calls_that_memory_flows_through(void **state) {
  (void)state;
  uint32_t inner = new_slot(FLOWS(RESULT, RESULT));
  uint32_t wrapper = new_slot(FLOWS(RESULT, ARGUMENT));
  uint32_t keeper = new_slot(FLOWS(RESULT, RESULT));
  uint32_t context = allocate_under(new_slot(0), keeper, wrapper, inner);
  assert_int_equal(allocate_under(new_slot(0), keeper, wrapper, inner), context);
  assert_int_not_equal(allocate_under(new_slot(0), new_slot(0), wrapper, inner), context);
  assert_int_equal(context_with_id(segment, context)->origin,
                   sas_child(sas_child(sas_child(0, keeper), wrapper), inner));
}

static void the_peak_is_what_was_live_at_once(void **state) {
  (void)state;
  static const size_t sizes[] = {24, 511, 512, 100000};
  heap_header_size = 8;
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    size_t step = (sizes[i] + 23) / 16 * 16;
    call_at(0, new_slot(0));
    for (int round = 0; round < 3; round++) {
      for (size_t n = 0; n < 1500; n++) heap_allocated(AREA(1) + n * step, sizes[i], NULL, 0);
      for (size_t n = 0; n < 1500; n++) heap_freeing(AREA(1) + n * step);
    }
    assert_int_equal(totals_at(AREA(1))->peak_bytes, 1500 * sizes[i]);
    assert_int_equal(totals_at(AREA(1))->allocations, 4500);
    assert_int_equal(totals_at(AREA(1))->live_bytes, 0);
  }
}

/* Past its first thousands of blocks, a context's totals go through a thread's batches. */
static void totals_stay_exact_under_churn(void **state) {
  (void)state;
  static const size_t sizes[] = {40, 600, 20000, 40000};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    call_at(0, new_slot(0));
    for (int round = 0; round < 6000; round++) {
      size_t blocks = round == 5500 ? 3 : 1;
      for (size_t n = 0; n < blocks; n++) heap_allocated(AREA(6) + (n << 16), sizes[i], NULL, 0);
      for (size_t n = 0; n < blocks; n++) heap_freeing(AREA(6) + (n << 16));
    }
    assert_int_equal(totals_at(AREA(6))->peak_bytes, 3 * sizes[i]);
    assert_int_equal(totals_at(AREA(6))->allocations, 6002);
    assert_int_equal(totals_at(AREA(6))->allocated_bytes, 6002 * sizes[i]);
    assert_int_equal(totals_at(AREA(6))->live_bytes, 0);
  }
}

static const struct segment_family *family_with_id(uint32_t id) {
  return entry_at(segment, CHUNK_FAMILIES, sizeof(struct segment_family), id - 1);
}

/* More contexts than a thread has batches for, each with a block that is gone before the next. */
static void a_familys_peak_is_not_raised_by_batches(void **state) {
  (void)state;
  enum { MEMBERS = 1500, ROUNDS = 20, SIZE = 3200 };
  static uint32_t members[MEMBERS];
  uint32_t wrapper = address_slot(ADDRESS_CALL, 0x5000, 0);
  for (int i = 0; i < MEMBERS; i++)
    members[i] = context_of_origin(sas_child(sas_child(0, new_slot(0)), wrapper));
  for (int n = 0; n < ROUNDS * MEMBERS; n++) {
    heap_allocated(AREA(10), SIZE, NULL, members[n % MEMBERS]);
    if (n % 7 == 0) heap_settle_some(local.thread);
    heap_freeing(AREA(10));
  }
  heap_settle(local.thread);
  for (int i = 0; i < MEMBERS; i++) {
    const struct segment_context *entry = context_with_id(segment, members[i]);
    assert_int_equal(entry->allocations, ROUNDS);
    assert_int_equal(entry->peak_bytes, SIZE);
    assert_int_equal(entry->live_bytes, 0);
  }
  const struct segment_family *own = family_with_id(context_with_id(segment, members[0])->family);
  /* A batch's own peak comes on top of what is live as it is settled. */
  assert_in_range(family_with_id(own->wider)->peak_bytes, SIZE, 2 * SIZE);
}

/* Two contexts take turns with the same memory, cut up anew each time as an allocator would. */
static void reused_memory_is_its_latest_owners(void **state) {
  (void)state;
  enum { BLOCKS = 6 };
  uint32_t slots[] = {new_slot(0), new_slot(0)}, contexts[BLOCKS];
  uint64_t random = 1;
  for (int round = 0; round < 8000; round++) {
    char *blocks[BLOCKS], *next = AREA(7) + 16 * (round % 3);
    size_t sizes[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
      random = hash_word(random) + 1;
      sizes[i] = 1 + (random >> 32) % (round % 2 ? 511 : 60);
      blocks[i] = next;
      next += sizes[i] <= 24 ? 32 : (sizes[i] + 23) / 16 * 16;
      call_at(0, slots[random >> 61 == 0]);
      heap_allocated(blocks[i], sizes[i], NULL, 0);
      contexts[i] = context_of_allocation(sas_current(&local.probes));
    }
    for (int i = 0; i < BLOCKS; i++) {
      for (size_t at = 0; at < sizes[i]; at += 16)
        assert_int_equal(context_at(blocks[i] + at), contexts[i]);
      assert_int_equal(heap_freeing(blocks[i]).owner, contexts[i]);
    }
  }
}

static void a_keeper_is_told_apart_however_many_wrappers_hide_it(void **state) {
  (void)state;
  for (unsigned wrappers = 0; wrappers < 7; wrappers++) {
    uint32_t keepers[] = {new_slot(0), new_slot(0)}, inner[7];
    for (unsigned i = 0; i < wrappers; i++) inner[i] = new_slot(FLOWS(RESULT, RESULT));
    for (int round = 0; round < 6; round++) {
      call_at(0, keepers[round % 2]);
      for (unsigned i = 0; i < wrappers; i++) call_at(i + 1, inner[i]);
      heap_allocated(AREA(8), 32, AREA(9), 0);
      assert_int_equal(heap_freeing(AREA(8)).owner,
                       context_of_allocation(sas_current(&local.probes)));
    }
  }
}

static void the_c_librarys_memory_is_not_the_users(void **state) {
  (void)state;
  images_set(0, 0x1000, 0x2000, IMAGE_SYSTEM);
  call_at(0, new_slot(0));
  heap_allocated(AREA(2), 1000, NULL, 0);
  heap_allocated(AREA(3), 4096, (void *)0x1800, 0);
  assert_int_equal(totals_at(AREA(2))->peak_bytes, 1000);
  assert_int_equal(totals_at(AREA(3))->origin, 0);
}

static void a_mapping_outlives_its_first_pages(void **state) {
  (void)state;
  call_at(0, new_slot(0));
  heap_mapped(AREA(4), 1 << 20, NULL, 0);
  heap_unmapping(AREA(4), 8192);
  assert_int_equal(totals_at(AREA(4) + 8192)->live_bytes, (1 << 20) - 8192);
  heap_unmapping(AREA(4) + 8192, (1 << 20) - 8192);
  assert_int_equal(totals_at(AREA(4) + 8192)->live_bytes, 0);
}

static void the_innermost_stack_array_wins(void **state) {
  (void)state;
  uint32_t stale = new_slot(0);
  uint32_t fresh = new_slot(0);
  local.probes.stack_arrays[0] = (struct __parlance_stack_array){(uintptr_t)AREA(5), 100, stale};
  local.probes.stack_arrays[1] = (struct __parlance_stack_array){(uintptr_t)AREA(5), 40, fresh};
  local.probes.stack_array_count = 2;
  assert_int_equal(totals_at(AREA(5) + 39)->origin, fresh);
  assert_int_equal(totals_at(AREA(5) + 40)->origin, stale);
  assert_int_equal(totals_at(AREA(5))->peak_bytes, 40);
  assert_int_equal(context_at(AREA(5) + 100), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_context_is_the_calls_that_memory_flows_through),
      cmocka_unit_test(the_peak_is_what_was_live_at_once),
      cmocka_unit_test(totals_stay_exact_under_churn),
      cmocka_unit_test(a_familys_peak_is_not_raised_by_batches),
      cmocka_unit_test(reused_memory_is_its_latest_owners),
      cmocka_unit_test(a_keeper_is_told_apart_however_many_wrappers_hide_it),
      cmocka_unit_test(the_c_librarys_memory_is_not_the_users),
      cmocka_unit_test(a_mapping_outlives_its_first_pages),
      cmocka_unit_test(the_innermost_stack_array_wins),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

/* The cache of walks, over a made-up stack. */
#include "maprt/unwind/cache.h"
#include "testsuite/maprt/fixture.h"

enum { WORDS = 1 << 17, CODE = 0x400000 };

static uintptr_t stack[WORDS];

/* Return addresses lie `spacing` words apart. */
static void add(uint64_t key, unsigned count, unsigned spacing, uint32_t result) {
  const uintptr_t *places[CACHED_STEPS];
  for (unsigned i = 0; i < count; i++) places[i] = &stack[(i + 1) * spacing];
  unwind_cache_add(local.thread, (uintptr_t)stack, hash_word(key), places, count,
                   (struct walk_outcome){.result = result});
}

static uint32_t find(uint64_t key) {
  const struct walk_outcome *known =
      unwind_cache_find(local.thread, (uintptr_t)stack, hash_word(key));
  return known ? known->result : 0;
}

static void fill(void) {
  for (unsigned i = 0; i < WORDS; i++) stack[i] = CODE + 5 * i;
}

static void a_walk_holds_while_its_return_addresses_do(void **state) {
  (void)state;
  fill();
  for (unsigned count = 1; count <= CACHED_STEPS; count++) {
    add(count, count, 2, count);
    for (unsigned word = 0; word < 2 * CACHED_STEPS + 4; word++) {
      bool was_met = word % 2 == 0 && word > 0 && word <= 2 * count;
      stack[word]++;
      assert_int_equal(find(count), was_met ? 0 : count);
      stack[word]--;
    }
    assert_int_equal(find(count + 1), 0);
  }
}

static void the_callers_of_a_wrapper_are_all_kept(void **state) {
  (void)state;
  enum { KEY = 100, CALLERS = 40, SPACING = 3 };
  fill();
  for (int round = 0; round < 3; round++)
    for (uint32_t caller = 1; caller <= CALLERS; caller++) {
      stack[2 * SPACING] = CODE + 17 * caller;
      assert_int_equal(find(KEY), round ? caller : 0);
      if (!round) add(KEY, 12, SPACING, caller);
    }
}

static void paths_of_one_depth_may_differ_in_shape(void **state) {
  (void)state;
  enum { KEY = 200 };
  for (int round = 0; round < 2; round++)
    for (unsigned spacing = 1; spacing <= SHAPE_WAYS; spacing++) {
      for (unsigned i = 0; i < 64; i++) stack[i] = CODE + 1000 * spacing + i;
      assert_int_equal(find(KEY), round ? spacing : 0);
      if (!round) add(KEY, 10, spacing, spacing);
    }
}

static void a_walk_through_a_huge_frame_is_not_kept(void **state) {
  (void)state;
  enum { KEY = 300 };
  fill();
  add(KEY, 2, 40000, 1);
  assert_int_equal(find(KEY), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_walk_holds_while_its_return_addresses_do),
      cmocka_unit_test(the_callers_of_a_wrapper_are_all_kept),
      cmocka_unit_test(paths_of_one_depth_may_differ_in_shape),
      cmocka_unit_test(a_walk_through_a_huge_frame_is_not_kept),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

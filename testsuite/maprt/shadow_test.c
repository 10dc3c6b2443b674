/* The address map, against a simple model of a heap. */
#include "maprt/shadow/shadow.h"
#include "testsuite/maprt/fixture.h"

#include <stdlib.h>

#define AREA(number) ((uintptr_t)(number) << 32)

static void blocks_of_the_coarse_levels_are_exact(void **state) {
  (void)state;
  static const size_t sizes[] = {512, 513, 1024, 65535, 65536, 65537, 600 << 20};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    for (uintptr_t offset = 0; offset <= 8; offset += 8) {
      uintptr_t begin = AREA(100 + 2 * i + offset / 8) - offset;
      assert_true(shadow_add(begin, sizes[i], 7));
      assert_int_equal(shadow_find(begin - 1), 0);
      assert_int_equal(shadow_find(begin), 7);
      assert_int_equal(shadow_find(begin + sizes[i] - 1), 7);
      assert_int_equal(shadow_find(begin + sizes[i]), 0);
      assert_int_equal(shadow_remove(begin).size, sizes[i]);
      assert_int_equal(shadow_remove(begin).size, 0);
      assert_int_equal(shadow_find(begin), 7);
    }
}

static void small_static_arrays_are_exact_until_erased(void **state) {
  (void)state;
  shadow_add_exactly(AREA(2), 3, 1);
  shadow_add_exactly(AREA(2) + 3, 200, 2);
  shadow_add_exactly(AREA(2) + 204, 4000, 3);
  static const uint32_t expected[][2] = {{2, 1}, {3, 2}, {202, 2}, {203, 0}, {204, 3}};
  for (int i = 0; i < 5; i++)
    assert_int_equal(shadow_find(AREA(2) + expected[i][0]), expected[i][1]);
  shadow_erase(AREA(2), 8192);
  for (int i = 0; i < 5; i++) assert_int_equal(shadow_find(AREA(2) + expected[i][0]), 0);
}

static void wild_addresses_are_nobodys(void **state) {
  (void)state;
  assert_int_equal(shadow_find(UINTPTR_MAX), 0);
  assert_false(shadow_add(UINTPTR_MAX - 8, 64, 1));
}

enum { MODEL_BLOCKS = 64, MODEL_BYTES = 1 << 20 };

struct block {
  uintptr_t begin;
  size_t size;
  uint32_t owner;
};

/* As the GNU allocator lays them out: 8 bytes of header, and at least 32 in all. */
static uintptr_t chunk_end(struct block block) {
  return block.begin + (block.size < 24 ? 32 : (block.size + 8 + 15) / 16 * 16);
}

static bool is_vacant(const struct block *live, struct block block) {
  for (int i = 0; i < MODEL_BLOCKS; i++)
    if (live[i].size && live[i].begin < chunk_end(block) && block.begin < chunk_end(live[i]))
      return false;
  return block.begin + block.size < AREA(3) + MODEL_BYTES;
}

static struct block random_block(const struct block *live, unsigned *seed) {
  static const int limits[] = {40, 511, 3000, 200000};
  struct block block = {AREA(3) + (uintptr_t)(rand_r(seed) % MODEL_BYTES) / 16 * 16,
                        1 + rand_r(seed) % limits[rand_r(seed) % 4], 1 + rand_r(seed) % 9999};
  struct block other = live[rand_r(seed) % MODEL_BLOCKS];
  int placing = other.size ? rand_r(seed) % 3 : 0;
  if (placing == 1) block.begin = chunk_end(other);
  if (placing == 2) block.begin = other.begin - (chunk_end(block) - block.begin);
  return block;
}

static void live_blocks_win_over_dead_ones_of_any_level(void **state) {
  (void)state;
  struct block live[MODEL_BLOCKS] = {0};
  unsigned seed = 1;
  for (int round = 0; round < 100000; round++) {
    struct block *victim = &live[rand_r(&seed) % MODEL_BLOCKS];
    if (victim->size >= SHADOW_SMALL_LIMIT)
      assert_int_equal(shadow_remove(victim->begin - 8).size, victim->size + 8);
    victim->size = 0;
    struct block block = random_block(live, &seed);
    if (!is_vacant(live, block)) continue;
    size_t header = block.size < SHADOW_SMALL_LIMIT ? 0 : 8;
    assert_true(shadow_add(block.begin - header, block.size + header, block.owner));
    *victim = block;
    for (const struct block *each = live; each < live + MODEL_BLOCKS; each++) {
      if (!each->size) continue;
      assert_int_equal(shadow_find(each->begin), each->owner);
      assert_int_equal(shadow_find(each->begin + rand_r(&seed) % each->size), each->owner);
      assert_int_equal(shadow_find(each->begin + each->size - 1), each->owner);
    }
  }
}

static struct block first_meeting(const struct block live[], uintptr_t begin, uintptr_t end) {
  struct block first = {0};
  for (const struct block *each = live; each < live + MODEL_BLOCKS; each++)
    if (each->size && each->begin < end && each->begin + each->size > begin &&
        (!first.size || each->begin < first.begin))
      first = *each;
  return first;
}

static void the_first_suballocation_in_a_range_is_found_at_any_level(void **state) {
  (void)state;
  struct block live[MODEL_BLOCKS] = {0};
  unsigned seed = 2;
  for (int round = 0; round < 50000; round++) {
    struct block *victim = &live[rand_r(&seed) % MODEL_BLOCKS];
    if (victim->size) shadow_remove_suballocation((struct extent){victim->begin, victim->size, 0});
    victim->size = 0;
    struct block block = random_block(live, &seed);
    struct block wanted = first_meeting(live, block.begin, block.begin + block.size);
    struct extent found = shadow_first_suballocation(block.begin, block.begin + block.size);
    assert_int_equal(found.begin, wanted.begin);
    assert_int_equal(found.size, wanted.size);
    assert_int_equal(found.owner, wanted.owner);
    if (wanted.size) continue;
    assert_true(shadow_add_suballocation((struct extent){block.begin, block.size, block.owner}));
    *victim = block;
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blocks_of_the_coarse_levels_are_exact),
      cmocka_unit_test(small_static_arrays_are_exact_until_erased),
      cmocka_unit_test(wild_addresses_are_nobodys),
      cmocka_unit_test(live_blocks_win_over_dead_ones_of_any_level),
      cmocka_unit_test(the_first_suballocation_in_a_range_is_found_at_any_level),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

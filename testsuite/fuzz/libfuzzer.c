/* libFuzzer's entry points. FUZZ_TARGET names the target, and FUZZ_SUBJECT the subject's folder. */
#include "testsuite/fuzz/target.h"

#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum { THOROUGH_ONE_IN = 64, MOST_CHANGES = 6, NEARBY_WORDS = 64, SMALL_NUMBERS = 48 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const struct target *target;

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv) {
  target = target_start(g_getenv("FUZZ_TARGET"), g_getenv("FUZZ_SUBJECT"));
  return 0;
}

/* The input decides how thorough its test is, so that a finding repeats. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GBytes) input = g_bytes_new(data, size);
  target->take(input, crc32_z(0, data, size) % THOROUGH_ONE_IN == 0);
  return 0;
}

static void change_word(GRand *random, uint8_t *data, int words) {
  static const uint32_t extremes[] = {0, 1U << 16, INT32_MAX, 1U << 31, UINT32_MAX - 1, UINT32_MAX};
  int at = g_rand_int_range(random, 0, words);
  int other = g_rand_int_range(random, MAX(at - NEARBY_WORDS, 0), MIN(at + NEARBY_WORDS, words));
  uint32_t choices[] = {extremes[g_rand_int(random) % G_N_ELEMENTS(extremes)],
                        g_rand_int(random) % SMALL_NUMBERS, 0};
  memcpy(&choices[2], data + other * sizeof *choices, sizeof *choices);
  memcpy(data + at * sizeof *choices, &choices[g_rand_int(random) % G_N_ELEMENTS(choices)],
         sizeof *choices);
}

/* Tables and segments are arrays of ids and counts. Most of libFuzzer's own changes shift those,
 * so that the first check refuses the input. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  int words = (int)(size / sizeof(uint32_t));
  if (!target->is_binary || !words || seed % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  for (int left = g_rand_int_range(random, 0, MOST_CHANGES); left >= 0; left--)
    change_word(random, data, words);
  return size;
}

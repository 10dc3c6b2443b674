/* Hashes, and the lesser and the greater of two numbers. */
#ifndef PARLANCE_MAPRT_PRIMITIVES_NUMBERS_H
#define PARLANCE_MAPRT_PRIMITIVES_NUMBERS_H

#include "maprt/primitives/compiler.h"

static inline uint64_t hash_word(uint64_t key) { return key * 0x9e3779b97f4a7c15U; }

static inline uint64_t hash_index(uint64_t key, int bits) { return hash_word(key) >> (64 - bits); }

static inline uint64_t hash_text(uint64_t hash, const char *text) {
  for (; *text; text++) hash = hash_word(hash ^ (unsigned char)*text) + (hash >> 32);
  return hash;
}

static inline uint64_t lesser(uint64_t one, uint64_t other) { return one < other ? one : other; }
static inline uint64_t greater(uint64_t one, uint64_t other) { return one > other ? one : other; }

/* Other threads may be raising it too. */
static inline void raise_to(uint64_t *most, uint64_t value) {
  for (uint64_t seen = LOAD(*most); seen < value && !REPLACE(*most, &seen, value);) continue;
}

#endif

/* Remembers how walks up the stack have ended. A walk's shape is the places of the return addresses
 * that it met; while those hold the same addresses, another walk would end the same way.
 *
 * The many callers of one wrapper share a shape. So a shape leads to a hash of what its places hold
 * now, and that to the outcome, without a search. */
#ifndef PARLANCE_MAPRT_UNWIND_CACHE_H
#define PARLANCE_MAPRT_UNWIND_CACHE_H

#include "maprt/thread/thread.h"

enum { CACHED_STEPS = 28, SHAPE_SET_BITS = 8, SHAPE_WAYS = 4, OUTCOME_SET_BITS = 12 };

struct walk_outcome {
  uint32_t result;
  uint16_t depth;          /* the walk's */
  uint16_t return_address; /* the low bits of the first that it met */
};

struct known_outcome {
  uint64_t hash;
  struct walk_outcome outcome;
};

struct walk_shape {
  _Alignas(CACHE_LINE) uint64_t key; /* zero if it is not in use */
  struct known_outcome latest;       /* which mostly comes again */
  /* In words from the stack pointer at the start. Those after the last repeat the first. */
  uint16_t places[CACHED_STEPS];
};

struct unwind_cache {
  struct walk_shape shapes[1 << SHAPE_SET_BITS][SHAPE_WAYS];
  struct known_outcome outcomes[1 << OUTCOME_SET_BITS][2];
};

THREAD_STATE(struct unwind_cache, unwind_cache)

/* `key` is a hash of `start`, and of all else on which the outcome depends. A walk of no steps, or
 * through a huge frame, is not remembered. */
void unwind_cache_add(struct thread *thread, uintptr_t start, uint64_t key,
                      const uintptr_t *const places[], unsigned count, struct walk_outcome outcome);

/* A sum, so that no step waits for another. The factors are constants once it is unrolled. */
static FAST_PATH uint64_t hash_of_steps(const struct walk_shape *shape, uintptr_t start,
                                        unsigned first) {
  uint64_t sum = 0;
#pragma GCC unroll 14
  for (unsigned i = first; i < first + CACHED_STEPS / 2; i++) {
    uint64_t factor = hash_word(hash_word(i + 1) ^ hash_word(i + 1) >> 29) >> 33 | 1;
    sum += ((const uintptr_t *)start)[shape->places[i]] * factor;
  }
  return sum;
}

static FAST_PATH uint64_t hash_of_stack(const struct walk_shape *shape, uintptr_t start) {
  uint64_t sum = shape->key + hash_of_steps(shape, start, 0);
  if (shape->places[CACHED_STEPS / 2] != shape->places[0])
    sum += hash_of_steps(shape, start, CACHED_STEPS / 2);
  return sum;
}

static FAST_PATH struct walk_shape *shapes_for(const struct thread *thread, uint64_t key) {
  return unwind_cache_of(thread)->shapes[key >> (64 - SHAPE_SET_BITS)];
}

static FAST_PATH struct known_outcome *outcomes_for(const struct thread *thread, uint64_t hash) {
  return unwind_cache_of(thread)->outcomes[hash_index(hash, OUTCOME_SET_BITS)];
}

/* A signal handler may jump out at any point, so an entry has no key while it changes. */
static FAST_PATH void copy_outcome(struct known_outcome *to, struct known_outcome from) {
  POKE(to->hash, 0);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  to->outcome = from.outcome;
  STORE(to->hash, from.hash);
}

/* Null if it is not known. */
static FAST_PATH const struct walk_outcome *unwind_cache_find(const struct thread *thread,
                                                              uintptr_t start, uint64_t key) {
  struct walk_shape *set = shapes_for(thread, key);
  for (struct walk_shape *shape = set; shape < set + SHAPE_WAYS; shape++) {
    if (UNLIKELY(shape->key != key)) continue;
    uint64_t hash = hash_of_stack(shape, start);
    if (LIKELY(shape->latest.hash == hash)) return &shape->latest.outcome;
    const struct known_outcome *known = outcomes_for(thread, hash);
    known += known[1].hash == hash;
    if (known->hash != hash) continue;
    copy_outcome(&shape->latest, *known);
    return &known->outcome;
  }
  return NULL;
}

#endif

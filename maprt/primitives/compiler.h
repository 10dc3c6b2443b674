/* Short names for the compiler's attributes and atomic operations. */
#ifndef PARLANCE_MAPRT_PRIMITIVES_COMPILER_H
#define PARLANCE_MAPRT_PRIMITIVES_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SLOW_PATH __attribute__((noinline, cold))
#define OUT_OF_LINE __attribute__((noinline))
#define FAST_PATH inline __attribute__((always_inline))
#define EXPORTED __attribute__((visibility("default")))
#define HIDDEN __attribute__((visibility("hidden")))
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELEASE)
/* For what other threads may change at any time, and where a stale value does no harm. */
#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define POKE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELAXED)
#define ADD(place, amount) __atomic_add_fetch(&(place), (amount), __ATOMIC_RELAXED)
#define SET_BITS(place, bits) __atomic_or_fetch(&(place), (bits), __ATOMIC_RELAXED)
#define REPLACE(place, expected, value)                                                            \
  __atomic_compare_exchange_n(&(place), (expected), (value), false, __ATOMIC_ACQ_REL,              \
                              __ATOMIC_ACQUIRE)

#endif

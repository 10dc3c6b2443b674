/* The operating system, without the C library: safe in a probe and in a signal handler, and
 * leaves errno alone. */
#ifndef PARLANCE_MAPRT_OS_SYSTEM_H
#define PARLANCE_MAPRT_OS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SLOW_PATH __attribute__((noinline, cold))
#define OUT_OF_LINE __attribute__((noinline))
#define FAST_PATH inline __attribute__((always_inline))
#define HIDDEN __attribute__((visibility("hidden")))
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELEASE)
/* For what other threads may change at any time, and where a stale value does no harm. */
#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define POKE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELAXED)
#define ADD(place, amount) __atomic_add_fetch(&(place), (amount), __ATOMIC_RELAXED)
#define REPLACE(place, expected, value)                                                            \
  __atomic_compare_exchange_n(&(place), (expected), (value), false, __ATOMIC_ACQ_REL,              \
                              __ATOMIC_ACQUIRE)

enum { SYSTEM_PAGE = 4096, CACHE_LINE = 64 };

/* Returns the result, or the error number negated. */
long system_call6(long number, long a, long b, long c, long d, long e, long f);

static inline long system_call(long number, long a, long b, long c, long d) {
  return system_call6(number, a, b, c, d, 0, 0);
}

/* Zeroed private memory that costs nothing until it is touched, or null. */
void *system_reserve(size_t size);
void system_release(void *memory, size_t size);
/* The lower of the limits on address space and on data. */
uint64_t system_memory_limit(void);
uint64_t system_time(clockid_t clock);

/* The one lock, for adding to the process's tables; readers take none. It gives up rather than
 * hang the program, whose own signal handler may have stopped the holder for good. */
bool tables_lock(void);
void tables_unlock(void);
/* By the calling thread. */
bool tables_are_held(void);
/* `fork` goes on to take the locks of malloc and stdio. A sample may have interrupted their holder,
 * so it never waits for the tables while they are locked this way. */
bool tables_lock_for_fork(void);
/* Another thread's. */
bool tables_await_fork(void);
extern HIDDEN _Thread_local bool is_in_sample __attribute__((tls_model("initial-exec")));

static inline uint64_t hash_word(uint64_t key) { return key * 0x9e3779b97f4a7c15U; }

static inline uint64_t hash_text(uint64_t hash, const char *text) {
  for (; *text; text++) hash = hash_word(hash ^ (unsigned char)*text) + (hash >> 32);
  return hash;
}

static inline uint64_t lesser(uint64_t one, uint64_t other) { return one < other ? one : other; }

#endif

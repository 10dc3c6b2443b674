/* Raw system calls, private memory and the tables' lock. */
#include "maprt/os/system.h"

#include "maprt/os/log.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum { LOCK_YIELDS = 100, LOCK_NAPS = 10000, NAP_NANOSECONDS = 100000 };

static void *holder; /* its thread pointer */
static bool holder_is_stuck, holder_forks;
_Thread_local bool is_in_sample;

long system_open(long folder, const char *path, int flags) {
  return system_call(SYS_openat, folder, (long)path, flags | O_CLOEXEC, 0600);
}

void system_close(long descriptor) {
  if (descriptor >= 0) system_call(SYS_close, descriptor, 0, 0, 0);
}

long system_map(uintptr_t at, size_t size, int protection, int flags, long descriptor) {
  return system_call6(SYS_mmap, (long)at, (long)size, protection, flags, descriptor, 0);
}

bool system_read_at(long descriptor, void *into, size_t size, uint64_t offset) {
  return system_call(SYS_pread64, descriptor, (long)into, (long)size, (long)offset) == (long)size;
}

void *system_reserve(size_t size) {
  long address =
      system_map(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  if (address < 0) return NULL;
  /* A huge page would make a sparse table dense. */
  system_call(SYS_madvise, address, (long)size, MADV_NOHUGEPAGE, 0);
  return (void *)address;
}

void system_release(void *memory, size_t size) {
  system_call(SYS_munmap, (long)memory, (long)size, 0, 0);
}

uint64_t system_limit(int resource) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  system_call(SYS_getrlimit, resource, (long)&limit, 0, 0);
  return limit.rlim_cur;
}

uint64_t system_time(clockid_t clock) {
  struct timespec time = {0, 0};
  system_call(SYS_clock_gettime, clock, (long)&time, 0, 0);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool try_lock(void) {
  void *nobody = NULL;
  return REPLACE(holder, &nobody, __builtin_thread_pointer());
}

bool tables_lock(void) {
  static const struct timespec nap = {0, NAP_NANOSECONDS};
  ASSERT(!tables_are_held());
  for (int tries = 0; !try_lock(); tries++) {
    if (tries == LOCK_YIELDS + LOCK_NAPS) STORE(holder_is_stuck, true);
    if (LOAD(holder_is_stuck) || (is_in_sample && LOAD(holder_forks))) return false;
    system_call(tries < LOCK_YIELDS ? SYS_sched_yield : SYS_nanosleep, (long)&nap, 0, 0, 0);
  }
  STORE(holder_is_stuck, false);
  return true;
}

bool tables_lock_for_fork(void) {
  if (!tables_lock()) return false;
  STORE(holder_forks, true);
  return true;
}

void tables_unlock(void) {
  STORE(holder_forks, false);
  STORE(holder, NULL);
}

bool tables_await_fork(void) { return LOAD(holder_forks) && !tables_are_held(); }

bool tables_are_held(void) { return LOAD(holder) == __builtin_thread_pointer(); }

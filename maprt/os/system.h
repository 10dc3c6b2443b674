/* The operating system, without the C library: safe in a probe and in a signal handler, and
 * leaves errno alone. */
#ifndef PARLANCE_MAPRT_OS_SYSTEM_H
#define PARLANCE_MAPRT_OS_SYSTEM_H

#include "maprt/arch/processor.h"
#include "maprt/primitives/numbers.h"
#include "maprt/primitives/text.h"

#include <fcntl.h>
#include <time.h>

/* These take what the system calls do, and return the result or the error number negated. A new
 * file is private, and a descriptor is closed at an exec. */
long system_open(long folder, const char *path, int flags);
void system_close(long descriptor);
long system_map(uintptr_t at, size_t size, int protection, int flags, long descriptor);
/* Returns whether it read it all. */
bool system_read_at(long descriptor, void *into, size_t size, uint64_t offset);
uint64_t system_limit(int resource);

/* Zeroed private memory that costs nothing until it is touched, or null. */
void *system_reserve(size_t size);
void system_release(void *memory, size_t size);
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
extern HIDDEN _Thread_local bool is_in_sample;

#endif

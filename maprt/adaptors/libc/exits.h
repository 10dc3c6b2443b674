/* What the adaptor of `syscall` shares with that of the calls that copy a process. */
#ifndef PARLANCE_MAPRT_ADAPTORS_LIBC_EXITS_H
#define PARLANCE_MAPRT_ADAPTORS_LIBC_EXITS_H

#include "maprt/os/system.h"

/* A child with memory of its own is a fork, and must not write to its parent's segment. */
bool exits_clone_is_fork(uint64_t flags);
/* In both processes, after `process_before_fork`. Returns `child`. */
long exits_after_fork(long child);

#endif

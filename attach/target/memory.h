/* The memory of the process that is attached to. Nothing here stops it. */
#ifndef PARLANCE_ATTACH_TARGET_MEMORY_H
#define PARLANCE_ATTACH_TARGET_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

extern int target_pid;

/* Returns zero or an errno. */
int memory_open(int pid);
/* False once the process has ended, or has become another program. */
bool memory_is_there(uint64_t address);
/* True for only one attacher of a process at a time. */
bool memory_claim(void);

/* These fail unless they can do it all. The first keeps whole pages until memory_forget(). */
bool memory_read(uint64_t address, void *into, size_t size);
bool memory_read_afresh(uint64_t address, void *into, size_t size);
/* Into code too, as a debugger does. */
bool memory_write(uint64_t address, const void *from, size_t size);
void memory_forget(void);

/* Zero if it cannot be read. */
uint64_t memory_word(uint64_t address);

#endif

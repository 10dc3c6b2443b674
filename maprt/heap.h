/* The events that allocator adaptors report. They keep errno. */
#ifndef PARLANCE_MAPRT_HEAP_H
#define PARLANCE_MAPRT_HEAP_H

#include "maprt/shadow.h"
#include "maprt/thread.h"

/* The allocator keeps this many bytes before every block for itself. They count as the block's,
 * so that a pointer indexed from one finds it, and not a dead block that was there before. */
extern HIDDEN size_t heap_header_size;

/* `caller` is the code that asked. `context` is that of the block that this one replaces, or 0. */
void heap_allocated(const void *block, size_t size, const void *caller, uint32_t context);
/* Call it while the block is still the program's. Returns what the block was. */
struct shadow_block heap_freeing(const void *block);

void heap_mapped(const void *begin, size_t size, const void *caller, uint32_t context);
/* For a mapping that is no array. */
void heap_reserved(const void *begin, size_t size);
struct shadow_block heap_unmapping(const void *begin, size_t size);

/* Brings the contexts' totals up to date with the thread's small blocks. */
void heap_settle(struct thread *thread);

#endif

// Reads the process's own memory from a signal handler, where it may be unmapped or execute-only.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STALL_PAGE_BYTES = 4096 };

// Copies at most a page's worth of bytes; copies nothing and returns false if any is unreadable.
bool stall_peek(void *copy, uintptr_t address, size_t size);

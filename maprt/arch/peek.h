// Reads the process's own memory from a signal handler, where it may be unmapped or execute-only.
#pragma once

#include "maprt/arch/processor.h"

// Copies at most a page's worth of bytes; copies nothing and returns false if any is unreadable.
bool peek_memory(void *copy, uintptr_t address, size_t size);

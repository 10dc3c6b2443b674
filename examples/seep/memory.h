// Allocation that does not return on failure.
#pragma once

#include <stddef.h>

void *allocate(long count, size_t size);

/* Logs how much memory each context holds. Which contexts make up one array is known only to the
 * merge, which replays the log to find their peak together. */
#ifndef PARLANCE_MAPRT_MEMORY_SIZE_LOG_H
#define PARLANCE_MAPRT_MEMORY_SIZE_LOG_H

#include "maprt/segment/segment.h"

/* In a child, whose segment is new. */
void size_log_restart(void);
/* The context has just changed, and now holds `bytes`. */
void size_log_note(const struct segment_context *entry, uint64_t bytes);

#endif

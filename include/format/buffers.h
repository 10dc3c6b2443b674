/* A symbol of code without probes may hold several arrays, as a struct or a common block does. Only
 * the merge learns where they lie, so the segment says where in the symbol each cost arose.
 *
 * Samples and faults have an `offset`. Transfers and the waits for them have a context of their own
 * for each place at which their buffers start. */
#ifndef PARLANCE_FORMAT_BUFFERS_H
#define PARLANCE_FORMAT_BUFFERS_H

#include "format/segment.h"

/* The kind of the address that is such a context's origin: one byte of a symbol, or a stretch of
 * it. The context's `peak_bytes` reach from the stretch's start over the last buffer's first byte,
 * and its `largest_block` from the first buffer to the stretch's end. */
enum { ADDRESS_BUFFER = ADDRESS_SYMBOL + 1 };

#endif

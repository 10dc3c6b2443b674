/* The most that is there at once, of amounts that each last for a span of time. */
#ifndef PARLANCE_NVMODEL_MODEL_PEAKS_H
#define PARLANCE_NVMODEL_MODEL_PEAKS_H

#include <glib.h>
#include <stdint.h>

/* Release it with g_array_unref(). */
GArray *peaks_new(void);
void peaks_add(GArray *spans, uint64_t start, uint64_t end, uint64_t amount);
uint64_t peaks_highest(GArray *spans);

#endif

/* Makes arrays of the data symbols of a module that has no tables for them. */
#ifndef PARLANCE_MAPRT_UNINSTRUMENTED_STATIC_DATA_H
#define PARLANCE_MAPRT_UNINSTRUMENTED_STATIC_DATA_H

#include "format/segment.h"

/* Where there are too many, it takes the largest. One caller at a time. */
void static_data_add(const struct segment_module *module, uint64_t least_size);

#endif

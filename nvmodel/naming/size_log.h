/* The peak size of an array that several call paths allocate. */
#ifndef PARLANCE_NVMODEL_NAMING_SIZE_LOG_H
#define PARLANCE_NVMODEL_NAMING_SIZE_LOG_H

#include "nvmodel/naming/context.h"

/* Tells `sizes` what the segment's log shows to have been live at once. */
void holdings_add_peaks(GHashTable *sizes, const struct segment_file *segment,
                        const GArray *contexts);

#endif

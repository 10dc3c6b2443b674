/* The size of an array that uninstrumented code allocates under several call paths. */
#ifndef PARLANCE_NVMODEL_NAMING_FAMILIES_H
#define PARLANCE_NVMODEL_NAMING_FAMILIES_H

#include "nvmodel/naming/context.h"

/* Adds each `struct context` of a segment to `sizes`, once all are named. Those of a family that is
 * all one array count as one, with the family's peak. */
void families_add_sizes(GHashTable *sizes, const struct segment_file *segment,
                        const GArray *contexts);

#endif

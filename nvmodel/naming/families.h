/* The size of an array whose plain code allocates it under several call paths. */
#ifndef PARLANCE_NVMODEL_NAMING_FAMILIES_H
#define PARLANCE_NVMODEL_NAMING_FAMILIES_H

#include "nvmodel/model/arrays.h"
#include "nvmodel/segments/segment_file.h"

struct named_context {
  const struct segment_context *entry;
  struct array *array; /* NULL if it is none */
};

/* Adds all of a segment's contexts to `sizes`. Those of a family that is all one array count as
 * one, with the family's peak. */
void families_add_sizes(GHashTable *sizes, const struct segment_file *segment,
                        const GArray *named_contexts);

#endif

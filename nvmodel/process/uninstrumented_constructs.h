/* The OpenMP constructs of code that was not instrumented. */
#ifndef PARLANCE_NVMODEL_PROCESS_UNINSTRUMENTED_CONSTRUCTS_H
#define PARLANCE_NVMODEL_PROCESS_UNINSTRUMENTED_CONSTRUCTS_H

#include "format/segment.h"
#include "nvmodel/model/nouns.h"

/* The construct whose code begins at this position. Its directive is taken from the text, if that
 * has one there or just above. */
const struct noun *uninstrumented_construct(struct nouns *nouns, enum region_kind kind,
                                            struct position at);

#endif

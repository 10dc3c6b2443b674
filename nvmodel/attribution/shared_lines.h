/* Tells apart the loops and constructs that share a line, as those of one macro do. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_SHARED_LINES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_SHARED_LINES_H

#include "nvmodel/attribution/thread_work.h"

/* Resolves the ambiguities of the sampled places, once all counts have been added. */
void shared_lines_resolve(const struct attribution *attribution);

#endif

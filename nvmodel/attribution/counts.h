/* The bytes, entries and iterations of one thread. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_COUNTS_H
#define PARLANCE_NVMODEL_ATTRIBUTION_COUNTS_H

#include "nvmodel/attribution/thread_work.h"

/* Also adds to the touches, so the counts of all threads come before the times of any. */
void counts_add(const struct attribution *attribution, const struct thread_work *thread);

#endif

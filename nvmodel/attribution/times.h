/* The samples, waits and transfers of one thread, whose seconds add up to its life. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_TIMES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_TIMES_H

#include "nvmodel/attribution/thread_work.h"

/* Returns the length of that life. */
double times_add(const struct attribution *attribution, const struct thread_work *thread);

#endif

/* Which arrays get the time that no array held up. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_SPLITS_H
#define PARLANCE_NVMODEL_ATTRIBUTION_SPLITS_H

#include "nvmodel/attribution/thread_work.h"

/* Once all counts have been added. */
struct splits *splits_new(const struct attribution *attribution);
void splits_free(struct splits *splits);

struct split splits_find(const struct splits *splits, const struct call_path *path);
/* Adds a cost, and splits it if it has no array yet. */
struct split splits_add(const struct splits *splits, const struct call_path *path,
                        const struct cost *whole, struct costs *costs);

#endif

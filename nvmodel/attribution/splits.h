/* Which arrays get the time that no array held up. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_SPLITS_H
#define PARLANCE_NVMODEL_ATTRIBUTION_SPLITS_H

#include "nvmodel/attribution/thread_work.h"

/* Gives a cost that has no array yet to those that `situation` touches, by their bytes. Returns
 * their shares; NULL if it was not split. */
const struct shares *splits_add(const struct attribution *attribution,
                                const struct situation *situation, const struct cost *whole,
                                struct costs *costs);

#endif

/* Blames a thread's waits on what other threads were doing meanwhile. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_CAUSES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_CAUSES_H

#include "nvmodel/attribution/thread_work.h"

/* The causes that were seen during the thread's short waits. Release it with g_hash_table_unref().
 */
GHashTable *causes_of_short_waits(const struct attribution *attribution,
                                  const struct thread_work *thread);
/* `wait` is the record's cost, with no cause yet. */
void causes_add_wait(const struct attribution *attribution, GHashTable *of_short_waits,
                     const struct segment_record *record, struct cost wait, struct costs *costs);

#endif

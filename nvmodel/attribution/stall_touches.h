/* Which arrays the code without probes touches, as far as its stalls show: the mapping by which the
 * rest of its time is split. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_STALL_TOUCHES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_STALL_TOUCHES_H

#include "nvmodel/attribution/touches.h"
#include "nvmodel/naming/naming.h"
#include "nvmodel/process/call_path.h"

struct plain_touches;

/* Goes through the process's samples. The arrays that such code uses are marked as inexact. */
struct plain_touches *plain_touches_new(const struct process *process, const struct naming *naming);
void plain_touches_free(struct plain_touches *touches);
/* Empty if the situation is not in such code, or its stalls say too little. */
struct split plain_touches_find(const struct plain_touches *touches,
                                const struct situation *situation);

#endif

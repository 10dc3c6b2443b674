/* Which arrays the code without probes touches, as far as its stalls show: the mapping by which the
 * rest of its time is split. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_STALL_TOUCHES_H
#define PARLANCE_NVMODEL_ATTRIBUTION_STALL_TOUCHES_H

#include "nvmodel/attribution/mappings/touches.h"
#include "nvmodel/naming/naming.h"
#include "nvmodel/process/call_path.h"

struct stall_touches;

/* Goes through the process's samples. The arrays that such code uses are marked as inexact. */
struct stall_touches *stall_touches_new(const struct process *process, const struct naming *naming);
void stall_touches_free(struct stall_touches *touches);
/* Empty if the call path is not in such code, or its stalls say too little. */
struct split stall_touches_find(const struct stall_touches *touches, const struct call_path *path);

#endif

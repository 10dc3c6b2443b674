/* What the kernel did for one thread: its rows of `kernel_cost`. */
#ifndef PARLANCE_NVMODEL_ATTRIBUTION_KERNEL_COSTS_H
#define PARLANCE_NVMODEL_ATTRIBUTION_KERNEL_COSTS_H

#include "nvmodel/model/costs.h"
#include "nvmodel/naming/naming.h"

struct kernel_cost {
  struct cost cost;             /* its verb is that under which `cost` has the same time */
  const char *call;             /* interned, as are the next */
  const char *stack, *function; /* the innermost of that; NULL where the kernel is hidden */
};

/* Takes a RECORD_KERNEL. */
void kernel_costs_add(GArray *costs, const struct process *process, const struct naming *naming,
                      const struct segment_record *record);

#endif

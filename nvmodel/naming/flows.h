/* Names allocated memory by the flows of the static tables. */
#ifndef PARLANCE_NVMODEL_NAMING_FLOWS_H
#define PARLANCE_NVMODEL_NAMING_FLOWS_H

#include "nvmodel/process/process.h"

/* `origin` may be NULL. A suballocation leaves its call as the result. */
struct heap_name follow_flows(const struct node *origin, bool is_suballocated);
/* The table_flag bits of the calls that allocate a block and return it. `origin` may be NULL. */
uint32_t flags_of_allocation(const struct node *origin);

#endif

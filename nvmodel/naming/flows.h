/* Names allocated memory by the flows of the static tables. */
#ifndef PARLANCE_NVMODEL_NAMING_FLOWS_H
#define PARLANCE_NVMODEL_NAMING_FLOWS_H

#include "nvmodel/process/process.h"

/* The slot of a node's call. In clean code it is found by the line, and by the `inner` node to
 * which it has led; NULL if those leave a doubt. Either node may be NULL. */
const struct slot *call_at(const struct node *node, const struct node *inner);
/* `origin` may be NULL. A suballocation leaves its call as the result. */
struct heap_name follow_flows(const struct node *origin, bool is_suballocated);
/* The same, taking one of the calls wherever there is a doubt. Each guess takes another way; the
 * name is NULL if there is no such way. */
struct heap_name guess_flows(const struct node *origin, unsigned guess);
/* The table_flag bits of the calls that allocate a block and return it. `origin` may be NULL. */
uint32_t flags_of_allocation(const struct node *origin);

#endif

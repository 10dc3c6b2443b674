/* Gives the costs of a symbol that holds several arrays to each of those. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_MEMBERS_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_MEMBERS_H

#include "nvmodel/process/process.h"

/* Rewrites the process's segment as if each member were a symbol with a context of its own. */
void members_divide(struct process *process, struct segment_file *segment);

#endif

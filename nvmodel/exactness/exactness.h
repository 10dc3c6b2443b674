/* Decides which of a process's arrays keep their exactness: those that nothing could have read or
 * written without being counted. */
#ifndef PARLANCE_NVMODEL_EXACTNESS_EXACTNESS_H
#define PARLANCE_NVMODEL_EXACTNESS_EXACTNESS_H

#include "nvmodel/naming/naming.h"

/* The keys of `arrays` are all that the process has. */
void exactness_decide(const struct process *process, const struct naming *naming,
                      GHashTable *arrays);

#endif

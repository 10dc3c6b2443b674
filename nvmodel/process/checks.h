/* Which scopes a process always ran in their probed copies. */
#ifndef PARLANCE_NVMODEL_PROCESS_CHECKS_H
#define PARLANCE_NVMODEL_PROCESS_CHECKS_H

#include "nvmodel/process/process.h"

enum coverage { ALWAYS_PROBED, SOMETIMES_PROBED, NEVER_PROBED };

/* For process_new(). */
void process_resolve_checks(struct process *process);
/* `scope` is an index into the unit's table, or TABLE_NONE. */
enum coverage process_coverage(const struct process *process, const struct unit *unit,
                               uint32_t scope);

#endif

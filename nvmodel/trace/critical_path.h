/* The chain of work, across threads and ranks, that decided when a traced run ended. */
#ifndef PARLANCE_NVMODEL_TRACE_CRITICAL_PATH_H
#define PARLANCE_NVMODEL_TRACE_CRITICAL_PATH_H

#include "nvmodel/store/sql.h"

/* Once `event` and `sas` are filled: matches the ranks' calls, and fills `path_step` and
 * `path_cost`. Without events it does nothing. */
void critical_path_write(struct sql_output *output);

#endif

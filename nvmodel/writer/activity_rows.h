/* Writes a thread's rows of `history`, `span` and `spot`. */
#ifndef PARLANCE_NVMODEL_WRITER_ACTIVITY_ROWS_H
#define PARLANCE_NVMODEL_WRITER_ACTIVITY_ROWS_H

#include "nvmodel/attribution/activity.h"
#include "nvmodel/store/sql.h"

/* `thread` is its id in the profile. */
void activity_rows_write(struct sql_output *output, int64_t thread,
                         const struct activity *activity);

#endif

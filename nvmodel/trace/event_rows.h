/* Turns the events of one process into rows of `event`. */
#ifndef PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H
#define PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H

#include "nvmodel/attribution/attribution.h"
#include "nvmodel/store/sql.h"

/* The attribution's threads are the rows of `thread` from `first_row` on. */
void event_rows_write(struct sql_output *output, const struct attribution *attribution,
                      int64_t first_row);

#endif

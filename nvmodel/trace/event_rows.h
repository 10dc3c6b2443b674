/* Turns the events of one process into rows of `event`. */
#ifndef PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H
#define PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H

#include "nvmodel/attribution/attribution.h"
#include "nvmodel/store/sql.h"

/* The output's latest threads must be this process's. */
void event_rows_write(struct sql_output *output, const struct attribution *attribution);

#endif

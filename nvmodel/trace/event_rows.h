/* Turns the events of one process into rows of `event`. */
#ifndef PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H
#define PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H

#include "nvmodel/attribution/splits.h"
#include "nvmodel/naming/naming.h"

struct event_source {
  const struct process *process;
  const struct naming *naming;
  const struct splits *splits;
  uint64_t end_time; /* of the threads that were still running */
};

/* They go to the process's `trace_output`, whose latest threads must be this process's. */
void event_rows_write(const struct event_source *source);

#endif

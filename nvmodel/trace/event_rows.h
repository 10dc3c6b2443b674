/* Turns the events of one process into rows of `event`. */
#ifndef PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H
#define PARLANCE_NVMODEL_TRACE_EVENT_ROWS_H

#include "nvmodel/attribution/naming.h"
#include "nvmodel/attribution/plain_touches.h"
#include "nvmodel/attribution/touches.h"

struct event_source {
  const struct process *process;
  const struct naming *naming;
  const struct touches *touches;
  struct plain_touches *plain_touches;
  uint64_t end_time; /* of the threads that were still running */
};

/* They go to the process's `trace_output`, whose latest threads must be this process's. */
void event_rows_write(const struct event_source *source);

#endif

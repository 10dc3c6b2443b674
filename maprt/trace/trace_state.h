/* The part of a thread's state that concerns the trace. */
#ifndef PARLANCE_MAPRT_TRACE_TRACE_STATE_H
#define PARLANCE_MAPRT_TRACE_TRACE_STATE_H

#include "maprt/segment/segment.h"

enum { TRACED_DEPTH = 64 };

/* A region or a task that has begun. */
struct traced_frame {
  const struct region *region; /* null for a task */
  uint64_t begin;
  uint32_t node;
};

/* Zeroed, it is ready. */
struct thread_trace {
  struct series series;
  struct segment_event *dropped_event; /* its EVENT_DROPPED */
  uint64_t kept, allowed;
  uint64_t call_begin, call_end; /* of the latest call */
  uintptr_t awaited;             /* what ends the open wait, where its activity does not say */
  uint32_t depth;
};

#endif

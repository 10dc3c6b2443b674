/* Records events one by one, for `parlance run --trace`. Callers ask `is_tracing` first, and have
 * entered the runtime unless a function says otherwise. */
#ifndef PARLANCE_MAPRT_TRACE_TRACE_H
#define PARLANCE_MAPRT_TRACE_TRACE_H

#include "format/events.h"
#include "maprt/team/team.h"

enum { TRACED_DEPTH = 64 };

/* A region or a task that has begun. */
struct traced_frame {
  const struct region *region; /* null for a task */
  uint64_t begin;
  uint32_t node;
};

struct thread_trace {
  uint32_t entry_count; /* the thread's, when this was begun */
  struct series series;
  struct segment_event *dropped_event; /* its EVENT_DROPPED */
  uint64_t kept, allowed;
  uint64_t call_begin, call_end; /* of the latest call */
  uintptr_t awaited;             /* what ends the open wait, where its activity does not say */
  uint32_t depth;
  struct traced_frame frames[TRACED_DEPTH];
};

THREAD_STATE(struct thread_trace, trace)

/* Each entry of a thread has a trace of its own. */
static inline struct thread_trace *current_trace(const struct thread *thread) {
  struct thread_trace *trace = trace_of(thread);
  if (trace->entry_count != thread->entry_count)
    *trace = (struct thread_trace){.entry_count = thread->entry_count};
  return trace;
}

/* The events that this process may keep; zero if it is not traced. */
extern HIDDEN uint64_t trace_capacity;

static FAST_PATH bool is_tracing(void) { return UNLIKELY(trace_capacity != 0); }

/* As a process starts, and in a child. */
void trace_begin(void);
/* Keeps the event of the calling thread, or counts it as dropped. */
void trace_add(struct thread *thread, struct segment_event event);
/* The same for another thread, as the process ends. */
void trace_add_for(const struct thread *other, struct segment_event event);

/* A region, or with null a task, that the thread runs. */
void trace_enter(struct thread *thread, const struct region *region, uint32_t node);
void trace_leave(struct thread *thread, const struct region *region);

/* Takes its times from the call that the thread ended last. */
void trace_add_call(struct thread *thread, struct segment_event event);
/* This enters the runtime itself. */
void trace_mpi_call(struct segment_event event);

#endif

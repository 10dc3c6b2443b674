/* Shares the trace's room among the threads. A thread that is refused keeps what it has and adds
 * nothing more, so that its trace is whole up to a known time. */
#include "maprt/trace/trace.h"

#include "format/settings.h"

#include <stdlib.h>

enum { GRANT = 32 };

uint64_t trace_capacity;
static uint64_t granted;

void trace_begin(void) {
  const char *wanted = trace_capacity ? NULL : getenv(SEGMENT_TRACE_VARIABLE);
  if (wanted) trace_capacity = strtoull(wanted, NULL, 10);
  if (trace_capacity > SEGMENT_MOST_EVENTS) trace_capacity = SEGMENT_MOST_EVENTS;
  if (trace_capacity) segment->flags |= SEGMENT_TRACED;
  granted = 0;
}

static uint32_t most_live_threads(void) {
  uint32_t count = 1;
  while (thread_at(count)) count++;
  return count;
}

/* The first half goes to whoever asks, and the rest to those that have less than an equal share. */
static bool grant(struct thread_trace *trace) {
  if (LOAD(granted) >= trace_capacity / 2 && trace->kept >= trace_capacity / most_live_threads())
    return false;
  if (ADD(granted, GRANT) > trace_capacity) return false;
  trace->allowed += GRANT;
  return true;
}

static struct segment_event *append(struct series *series, struct segment_event event) {
  series->kind = CHUNK_EVENTS;
  series->entry_size = sizeof event;
  return series_add(series, &event);
}

/* The count of dropped events comes first, so that there is room for it whatever runs out. */
void trace_add(struct thread *thread, struct segment_event event) {
  struct thread_trace *trace = current_trace(thread);
  ASSERT(local.busy && thread == local.thread);
  event.thread = thread->entry->id;
  if (!trace->dropped_event)
    trace->dropped_event =
        append(&trace->series, (struct segment_event){EVENT_DROPPED, .thread = event.thread});
  if (!trace->dropped_event) {
    segment_count_loss(LOSS_RECORDS);
    return;
  }
  bool has_room = !trace->dropped_event->dropped && (trace->kept < trace->allowed || grant(trace));
  if (has_room && append(&trace->series, event))
    trace->kept++;
  else
    trace->dropped_event->dropped++;
}

void trace_add_for(const struct thread *other, struct segment_event event) {
  struct series own = {0}; /* the other thread may be using its own */
  event.thread = other->entry->id;
  struct segment_event *dropped = current_trace(other)->dropped_event;
  if (dropped && dropped->dropped)
    dropped->dropped++;
  else if (!append(&own, event))
    segment_count_loss(LOSS_RECORDS);
}

void trace_enter(struct thread *thread, const struct region *region, uint32_t node) {
  uint32_t depth = current_trace(thread)->depth++;
  if (depth < TRACED_DEPTH)
    trace_of(thread)->frames[depth] = (struct traced_frame){region, thread_now(thread), node};
}

/* The master of a region leaves it at the closing barrier or, where there is none, at its end. */
void trace_leave(struct thread *thread, const struct region *region) {
  struct thread_trace *trace = current_trace(thread);
  if (trace->depth > TRACED_DEPTH) {
    trace->depth--;
    return;
  }
  if (!trace->depth || trace_of(thread)->frames[trace->depth - 1].region != region) return;
  const struct traced_frame *frame = &trace_of(thread)->frames[--trace->depth];
  trace_add(thread, (struct segment_event){region ? EVENT_REGION : EVENT_TASK, .node = frame->node,
                                           .begin = frame->begin, .end = thread_now(thread)});
}

void trace_add_call(struct thread *thread, struct segment_event event) {
  event.begin = current_trace(thread)->call_begin;
  event.end = current_trace(thread)->call_end;
  if (event.end) trace_add(thread, event);
}

void trace_mpi_call(struct segment_event event) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  event.kind = EVENT_MPI_CALL;
  trace_add_call(thread, event);
}

/* A call is a kind of wait while it lasts, which keeps out samples and the calls inside it. */
#include "maprt/events/calls.h"

#include "maprt/events/file_patterns.h"
#include "maprt/events/names.h"
#include "maprt/events/waits.h"
#include "maprt/memory/arrays.h"
#include "maprt/perf/kernel_samples.h"
#include "maprt/team/timeline.h"
#include "maprt/thread/pauses.h"
#include "maprt/trace/trace.h"
#include "maprt/unwind/callers.h"

enum { SPAN_INTERVAL = 2 * SPAN_UNIT };

static _Thread_local uint64_t next_span_time;

bool call_is_wanted(void) {
  const struct thread *thread = local.thread;
  if (local.busy || local.allocator_client || !LOAD(recording)) return false;
  return thread ? team_of(thread)->activity == WORKING : !local.ended;
}

bool call_begin(struct call *call) {
  ENTERED thread = call_is_wanted() ? runtime_enter() : NULL;
  if (!thread) return false;
  if (UNLIKELY(perf_of(thread)->held))
    kernel_samples_release(thread, (struct sample_place){.entry = KERNEL_FOR_CALL});
  call->node = callers_node(thread);
  call->start = wait_begin(thread, IN_CALL, call->node);
  return true;
}

/* No sample falls in a call, so now and then a call itself says when its place was active. */
static SLOW_PATH void note_span(const struct call *call, uint64_t time) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  next_span_time = time + SPAN_INTERVAL;
  struct segment_record *record =
      records_find(&thread->records, (struct segment_record){RECORD_SPAN, .node = call->node});
  if (record) {
    record->span.calls++;
    span_extend(&record->span.span, call->start);
    span_extend(&record->span.span, time);
  }
}

uint64_t call_end(const struct call *call) {
  struct thread *thread = local.thread;
  /* Otherwise the process's end, a jump or a team inside the call has recorded the time. */
  if (!thread || team_of(thread)->activity != IN_CALL) return 0;
  bool is_open = LOAD(thread->entry->wait_start) != 0;
  uint64_t time = thread_now(thread);
  __atomic_signal_fence(__ATOMIC_SEQ_CST); /* from here, a handler's calls read the clock */
  wait_cancel(thread);
  if (is_tracing()) {
    current_trace(thread)->call_begin = call->start;
    current_trace(thread)->call_end = is_open ? time : 0;
  }
  if (UNLIKELY(time >= next_span_time) && !is_paused()) note_span(call, time);
  return is_open ? time - call->start - paused_between(call->start, time) : 0;
}

void call_abandon(void) {
  struct thread *thread = local.thread;
  if (!thread || team_of(thread)->activity < IN_CALL || !runtime_enter()) return;
  wait_end(thread, thread_now(thread), (struct blocker){0});
  runtime_leave();
}

uint32_t call_node(void) {
  ENTERED thread = runtime_enter();
  return thread ? callers_node(thread) : 0;
}

static uint32_t context_of(const struct thread *thread, const void *address) {
  return address ? arrays_find_buffer(thread, (uintptr_t)address) : 0;
}

uint32_t call_array(const void *address) {
  ENTERED thread = runtime_enter();
  return thread ? arrays_find(thread, (uintptr_t)address) : 0;
}

uint32_t call_context(const void *address) {
  ENTERED thread = runtime_enter();
  return thread ? context_of(thread, address) : 0;
}

uint32_t call_name(enum name_kind kind, const char *text, uintptr_t address) {
  ENTERED thread = runtime_enter();
  return thread ? name_intern(kind, text, address) : 0;
}

struct segment_record *call_record_transfer(struct transfer transfer) {
  ENTERED thread = is_paused() ? NULL : runtime_enter();
  if (!thread) return NULL;
  uint32_t context = transfer.context ? transfer.context : context_of(thread, transfer.buffer);
  struct segment_record *record = records_find(
      &thread->records,
      (struct segment_record){RECORD_TRANSFER, .transfer_kind = (uint8_t)transfer.kind,
                              .node = transfer.node, .context = context, .object = transfer.object,
                              .file_pattern = file_pattern_of(transfer.object),
                              .transfer.form = transfer.form});
  if (UNLIKELY(perf_of(thread)->held))
    kernel_samples_release(thread, (struct sample_place){.context = context,
                                                         .file = transfer.object,
                                                         .entry = transfer.kind == TRANSFER_WRITE
                                                                      ? KERNEL_FOR_WRITE
                                                                      : KERNEL_FOR_READ});
  if (record) {
    record->flags |= transfer.flags;
    record->transfer.calls += !transfer.is_time_only;
    record->transfer.bytes += transfer.bytes;
    record->transfer.time += transfer.time;
  }
  timeline_note(thread, (struct cause){.node = transfer.node, .context = context}, transfer.time);
  if (is_tracing() && transfer.time)
    trace_add_call(thread,
                   (struct segment_event){EVENT_FILE_CALL, .transfer_kind = (uint8_t)transfer.kind,
                                          .node = transfer.node, .context = context,
                                          .object = transfer.object, .bytes = transfer.bytes});
  return record;
}

void call_end_sleep(const struct call *call) {
  uint64_t time = call_end(call);
  ENTERED thread = time && !is_paused() ? runtime_enter() : NULL;
  if (!thread) return;
  records_add(&thread->records,
              (struct segment_record){RECORD_WAIT, .wait_kind = WAIT_SLEEP, .node = call->node,
                                      .cause_node = call->node, .wait.time = time});
  timeline_note(thread, (struct cause){.node = call->node}, time);
  if (is_tracing())
    trace_add_call(thread,
                   (struct segment_event){EVENT_WAIT, .wait_kind = WAIT_SLEEP, .node = call->node});
}

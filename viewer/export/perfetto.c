/* Writes the trace in the JSON trace format that Perfetto reads. Its times are microseconds. */
#include "viewer/data/json.h"
#include "viewer/data/trace.h"
#include "viewer/export/format.h"

#include <inttypes.h>

struct tracks {
  FILE *out;
  const char *joint;
  int64_t rank, pid;
  int64_t process; /* the id of its first thread, since hosts may have a pid in common */
};

static void write_text(FILE *out, const char *key, const char *text) {
  if (text) json_add_text(out, key, text);
}

static void write_number(FILE *out, const char *key, int64_t number) {
  if (number >= 0) fprintf(out, ", \"%s\": %" PRId64, key, number);
}

static void write_time(FILE *out, const char *key, int64_t nanoseconds) {
  fprintf(out, ", \"%s\": %" PRId64 ".%03d", key, nanoseconds / 1000, (int)(nanoseconds % 1000));
}

static void open_entry(struct tracks *tracks, const struct trace_event *event, const char *phase,
                       const char *name, int64_t time) {
  fprintf(tracks->out, "%s\n{\"ph\": \"%s\"", tracks->joint, phase);
  tracks->joint = ",";
  write_text(tracks->out, "name", name);
  write_text(tracks->out, "cat", event->kind);
  write_number(tracks->out, "pid", tracks->process);
  write_number(tracks->out, "tid", event->thread_id);
  write_time(tracks->out, "ts", MAX(time, 0));
}

static void close_with_arguments(FILE *out, const struct trace_event *event) {
  fprintf(out, ", \"args\": {\"nanoseconds\": %" PRId64, event->length);
  write_text(out, "array", event->array);
  write_text(out, "function", event->function);
  write_text(out, "object", event->object);
  write_number(out, "peer", event->peer);
  write_number(out, "bytes", event->bytes);
  write_number(out, "dropped", event->dropped);
  write_number(out, "ended_by_rank", event->ended_by_rank);
  write_number(out, "ended_by_thread", event->ended_by_thread);
  fputs("}}", out);
}

static void name_track(struct tracks *tracks, const struct trace_event *event) {
  if (!tracks->process || event->rank != tracks->rank || event->pid != tracks->pid) {
    *tracks =
        (struct tracks){tracks->out, tracks->joint, event->rank, event->pid, event->thread_id};
    open_entry(tracks, event, "M", "process_name", 0);
    fprintf(tracks->out, ", \"args\": {\"name\": \"rank %" PRId64 " (pid %" PRId64 ")\"}}",
            event->rank, event->pid);
  }
  open_entry(tracks, event, "M", "thread_name", 0);
  fprintf(tracks->out, ", \"args\": {\"name\": \"thread %" PRId64 "\"}}", event->thread);
}

/* A phase need not nest with the rest, so it gets a track of its own. */
static void write_phase(struct tracks *tracks, const struct trace_event *event) {
  for (int is_end = 0; is_end < 2; is_end++) {
    open_entry(tracks, event, is_end ? "e" : "b", event->name, is_end ? event->end : event->start);
    fprintf(tracks->out, ", \"id\": %" PRId64 "}", event->thread_id);
  }
}

/* An arrow binds to the slice around it, which for a receive ends at that very time. */
static void write_flow(struct tracks *tracks, const struct trace_event *event) {
  bool is_send = g_strcmp0(event->detail, "send") == 0;
  open_entry(tracks, event, is_send ? "s" : "f", "message", event->start + (is_send ? 1 : -1));
  fprintf(tracks->out, ", \"bp\": \"e\", \"id\": %" PRId64 "}",
          is_send ? event->id : event->partner);
}

static void write_slice(struct tracks *tracks, const struct trace_event *event) {
  bool is_instant = trace_event_is(event, "sample") || trace_event_is(event, "message");
  open_entry(tracks, event, is_instant ? "i" : "X", event->name, event->start);
  if (is_instant)
    write_text(tracks->out, "s", "t");
  else
    write_time(tracks->out, "dur", event->length);
  close_with_arguments(tracks->out, event);
  if (event->partner >= 0) write_flow(tracks, event);
}

static void write_event(void *tracks, const struct trace_event *event) {
  if (trace_event_is(event, "thread"))
    name_track(tracks, event);
  else if (trace_event_is(event, "phase"))
    write_phase(tracks, event);
  else
    write_slice(tracks, event);
}

static bool write_trace(sqlite3 *profile, const struct export_request *request, char **error) {
  if (!trace_require(profile, error)) return false;
  fputs("{\"displayTimeUnit\": \"ns\", \"traceEvents\": [", request->out);
  bool is_read =
      trace_read(profile, write_event, &(struct tracks){request->out, .joint = ""}, error);
  fputs("\n]}\n", request->out);
  return is_read;
}

const struct export_format perfetto_format = {.name = "perfetto",
                                              .suffix = ".perfetto.json",
                                              .signature =
                                                  "\\{\"displayTimeUnit\": \"ns\", \"traceEvents\"",
                                              .write = write_trace};

/* Gives events their nouns, and each thread the events that only its end can tell. */
#include "nvmodel/trace/event_rows.h"

#include "nvmodel/attribution/splits.h"
#include "nvmodel/containers/for_each.h"

#include <math.h>

#define NAME_IN(names, index) ((index) < G_N_ELEMENTS(names) ? (names)[index] : NULL)

struct traced_thread {
  int64_t row;
  struct segment_event life, phase; /* a `begin` of zero means that there is none */
  uint64_t dropped, whole_until;
};

struct event_writer {
  struct sql_output *output;
  const struct attribution *attribution;
  GHashTable *threads; /* struct traced_thread, by id */
  uint64_t samples;
};

static const char *const kinds[] = {
    [EVENT_REGION] = "region",  [EVENT_TASK] = "task",     [EVENT_WAIT] = "wait",
    [EVENT_FILE_CALL] = "file", [EVENT_MPI_CALL] = "mpi",  [EVENT_MESSAGE] = "message",
    [EVENT_PHASE] = "phase",    [EVENT_SAMPLE] = "sample", [EVENT_START] = "thread",
    [EVENT_DROPPED] = "dropped"};

/* Calls on a window or a file need no other rank's, so they are told apart from the rest. */
static const char *detail_on(const struct segment_event *event, enum noun_kind object) {
  if (object == NOUN_FILE) return event->kind == EVENT_MPI_CALL ? "file" : NULL;
  if (object != NOUN_WINDOW) return NULL;
  if (event->kind == EVENT_MPI_CALL) return "window";
  return event->transfer_kind == TRANSFER_SEND ? "put" : "get";
}

static const char *detail_of(const struct segment_event *event, const struct noun *object) {
  static const char *const waits[] = {
      [WAIT_BARRIER] = "barrier",    [WAIT_IDLE] = "idle", [WAIT_LOCK] = "lock",
      [WAIT_TASKS] = "tasks",        [WAIT_JOIN] = "join", [WAIT_SLEEP] = "sleep",
      [WAIT_CONDITION] = "condition"};
  static const char *const calls[] = {[MPI_CALL_MESSAGES] = "messages",
                                      [MPI_CALL_COLLECTIVE] = "collective",
                                      [MPI_CALL_START_OR_END] = "start or end"};
  static const char *const transfers[] = {"read", "write", "send", "receive"};
  static const char *const shares[] = {"read", "write", "contribute", "obtain"};
  if (object && detail_on(event, object->kind)) return detail_on(event, object->kind);
  switch (event->kind) {
  case EVENT_WAIT: return NAME_IN(waits, event->wait_kind);
  case EVENT_MPI_CALL: return NAME_IN(calls, event->mpi_call_kind);
  case EVENT_FILE_CALL: return NAME_IN(transfers, event->transfer_kind);
  case EVENT_MESSAGE:
    return event->is_collective ? NAME_IN(shares, event->transfer_kind)
                                : NAME_IN(transfers, event->transfer_kind);
  default: return NULL;
  }
}

static struct traced_thread *thread_with_id(const struct event_writer *writer, uint32_t id) {
  return g_hash_table_lookup(writer->threads, GUINT_TO_POINTER(id));
}

/* A sample that no array held up goes to one of those that its loop touches. Steps of the golden
 * ratio give each of them its share of many samples. */
static const struct array *array_in_turn(struct event_writer *writer,
                                         const struct call_path *path) {
  struct split split = splits_find(writer->attribution->splits, path);
  const struct shares *shares = split.shares;
  if (!shares) return NULL;
  double rest = fmod(++writer->samples * 0.6180339887498949, 1) * shares->weight / split.fraction;
  FOR_EACH_SHARE(share, shares) {
    if ((rest -= share->weight) < 0) return share->array;
  }
  return NULL;
}

static const struct array *array_of_sample(struct event_writer *writer,
                                           const struct segment_event *event,
                                           const struct call_path *path) {
  const struct array *array = naming_context(writer->attribution->naming, event->context);
  if (array || event->sample_kind == SAMPLE_IN_FAULT || event->sample_kind == SAMPLE_IN_ALLOCATOR)
    return array;
  return array_in_turn(writer, path);
}

/* So that sums and differences of what a damaged segment holds stay whole numbers. */
static struct sql_value bounded(uint64_t value) {
  return sql_integer((int64_t)MIN(value, (uint64_t)1 << 60));
}

static struct sql_value amount_of(const struct segment_event *event) {
  if (event->kind == EVENT_SAMPLE) return bounded(event->sampled_time);
  if (event->kind == EVENT_DROPPED) return bounded(event->dropped);
  bool has_bytes = event->kind == EVENT_MESSAGE || event->kind == EVENT_FILE_CALL;
  return has_bytes ? bounded(event->bytes) : sql_null();
}

static void add_row(struct event_writer *writer, const struct traced_thread *thread,
                    const struct segment_event *event) {
  const struct process *process = writer->attribution->process;
  bool is_sample = event->kind == EVENT_SAMPLE, is_message = event->kind == EVENT_MESSAGE;
  bool is_ended = event->releaser && (event->kind == EVENT_WAIT || event->kind == EVENT_START);
  const struct traced_thread *ender = is_ended ? thread_with_id(writer, event->releaser - 1) : NULL;
  struct call_path path =
      call_path_at_address(process, event->node, is_sample ? event->instruction : 0);
  const struct array *array = is_sample
                                  ? array_of_sample(writer, event, &path)
                                  : naming_context(writer->attribution->naming, event->context);
  const struct noun *noun = array ? array->noun : NULL;
  const struct noun *object = process_object(process, event->object);
  SQL_INSERT(writer->output, "event", sql_null(), sql_integer(thread->row),
             sql_text(kinds[event->kind]), sql_text(detail_of(event, object)),
             bounded(event->begin),
             bounded(is_sample ? event->begin : MAX(event->begin, event->end)), SQL_ID(path.sas),
             SQL_ID(noun), SQL_ID(object),
             is_message && event->peer ? sql_integer(event->peer - 1) : sql_null(),
             amount_of(event), sql_nonzero(ender ? ender->row : 0),
             ender ? bounded(event->release_time) : sql_null(), sql_null());
}

static void end_phase(struct event_writer *writer, struct traced_thread *thread, uint64_t time) {
  thread->phase.end = time;
  if (thread->phase.object) add_row(writer, thread, &thread->phase);
}

static void add_event(struct event_writer *writer, const struct segment_event *event) {
  struct traced_thread *thread = thread_with_id(writer, event->thread);
  if (!thread || event->kind >= G_N_ELEMENTS(kinds)) return;
  thread->whole_until =
      MAX(thread->whole_until, event->kind == EVENT_SAMPLE ? event->begin : event->end);
  if (event->kind == EVENT_DROPPED) {
    thread->dropped += event->dropped;
  } else if (event->kind == EVENT_START) {
    thread->life.releaser = event->releaser;
    thread->life.release_time = event->release_time;
  } else if (event->kind == EVENT_PHASE) {
    end_phase(writer, thread, event->begin);
    thread->phase = *event;
  } else {
    add_row(writer, thread, event);
  }
}

static void end_thread(struct event_writer *writer, struct traced_thread *thread) {
  uint64_t cut = MAX(thread->whole_until, thread->life.begin);
  end_phase(writer, thread, thread->dropped ? cut : thread->life.end);
  add_row(writer, thread, &thread->life);
  if (thread->dropped)
    add_row(writer, thread,
            &(struct segment_event){EVENT_DROPPED, .begin = cut, .end = thread->life.end,
                                    .dropped = thread->dropped});
}

void event_rows_write(struct sql_output *output, const struct attribution *attribution,
                      int64_t first_row) {
  const struct segment_file *segment = attribution->process->segment;
  g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
  g_autofree struct traced_thread *threads = g_new0(struct traced_thread, segment->threads->len);
  struct event_writer writer = {output, attribution, by_id, 0};
  for (unsigned i = 0; i < segment->threads->len; i++) {
    const struct segment_thread *entry = &g_array_index(segment->threads, struct segment_thread, i);
    threads[i].life =
        (struct segment_event){EVENT_START, .begin = entry->start_time,
                               .end = entry->end_time ? entry->end_time : attribution->end_time};
    g_hash_table_insert(by_id, GUINT_TO_POINTER(entry->id), &threads[i]);
  }
  for (unsigned i = 0; i < attribution->threads->len; i++) {
    const struct thread_work *work = &g_array_index(attribution->threads, struct thread_work, i);
    if (work->entry) thread_with_id(&writer, work->id)->row = first_row + i;
  }
  FOR_EACH(const struct segment_event, event, segment->events) { add_event(&writer, event); }
  for (unsigned i = 0; i < segment->threads->len; i++)
    if (threads[i].row) end_thread(&writer, &threads[i]);
}

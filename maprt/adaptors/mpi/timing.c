/* Calls are alike if they have the same thread, sentences, array, communicator, peer and
 * direction, and sizes within a factor of two. */
#include "maprt/adaptors/mpi/timing.h"

#include "maprt/team/timeline.h"
#include "maprt/thread/pauses.h"
#include "maprt/thread/thread.h"
#include "maprt/trace/trace.h"

/* A rank that is kept waiting every time never sees a prompt call. So the shortest is taken to be
 * no longer than this, which is slow for gigabit Ethernet. */
enum { SLOWEST_LATENCY = 200000, SLOWEST_BYTE_TIME = 10 };

enum { CALL_CLASS_BITS = 14, MOST_PROBES = 16 };

/* The key holds a record's address, so that each belongs to one thread. */
static struct call_class {
  _Alignas(CACHE_LINE) uint64_t key;
  uint64_t calls;
  uint64_t shortest;
} call_classes[1 << CALL_CLASS_BITS];

static _Thread_local struct {
  uint32_t object;
  struct time_spent spent;
} held_probe;

/* Null if there is no room. */
static FAST_PATH struct segment_record *transfer_of(struct thread *thread,
                                                    const struct message *message, uint32_t node) {
  if (is_paused()) return NULL;
  return records_find(
      &thread->records,
      (struct segment_record){RECORD_TRANSFER, .transfer_kind = (uint8_t)message->kind,
                              .node = node, .context = message->context, .object = message->object,
                              .transfer.peer = message->peer});
}

/* Returns the bytes that are left for the message's own array. */
static SLOW_PATH uint64_t count_other_arrays(struct thread *thread, const struct message *message,
                                             uint32_t node) {
  const struct spread *spread = message->spread;
  struct message part = *message;
  uint64_t rest = message->bytes;
  for (uint64_t i = 0; i < spread->count; i++) {
    part.context = (uint32_t)spread->portions[i].context;
    struct segment_record *record =
        part.context == message->context ? NULL : transfer_of(thread, &part, node);
    if (!record) continue;
    uint64_t bytes = (uint64_t)((unsigned __int128)message->bytes * spread->portions[i].weight /
                                spread->total_weight);
    record->transfer.bytes += bytes;
    rest -= bytes;
  }
  return rest;
}

static FAST_PATH void count(struct thread *thread, struct segment_record *record,
                            const struct message *message) {
  record->transfer.calls++;
  record->transfer.bytes += UNLIKELY(message->spread)
                                ? count_other_arrays(thread, message, record->node)
                                : message->bytes;
}

static FAST_PATH void note_moment(struct thread *thread, const struct message *message,
                                  struct time_spent spent) {
  timeline_note(thread, (struct cause){.node = spent.node, .context = message->context},
                spent.time);
}

static void add_work(struct thread *thread, struct segment_record *record,
                     const struct message *message, struct time_spent spent) {
  record->transfer.time += spent.time;
  note_moment(thread, message, spent);
}

static FAST_PATH void add_wait(struct thread *thread, const struct message *message,
                               struct time_spent spent, uint16_t flags) {
  if (!spent.time) return;
  if (is_paused()) return;
  if (message->context || message->object) team_of(thread)->wait_time += spent.time;
  records_add(&thread->records,
              (struct segment_record){RECORD_WAIT, .wait_kind = (uint8_t)message->wait_kind,
                                      .flags = flags, .node = spent.node,
                                      .context = message->context, .cause_node = spent.cause_node,
                                      .object = message->object, .wait.time = spent.time});
  if (message->context) note_moment(thread, message, spent);
}

static SLOW_PATH void trace_message(struct thread *thread, const struct message *message,
                                    uint32_t node) {
  trace_add_call(thread, (struct segment_event){
                             EVENT_MESSAGE, .transfer_kind = (uint8_t)message->kind,
                             .is_collective = message->wait_kind == WAIT_COLLECTIVE, .node = node,
                             .context = message->context, .object = message->object,
                             .peer = message->peer, .bytes = message->bytes});
}

void timing_count(const struct message *message, uint32_t node) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  struct segment_record *record = transfer_of(thread, message, node);
  if (record) count(thread, record, message);
  if (is_tracing()) trace_message(thread, message, node);
}

void timing_add_work(const struct message *message, struct time_spent spent) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  struct segment_record *record = transfer_of(thread, message, spent.node);
  if (record) add_work(thread, record, message, spent);
}

void timing_add_wait(const struct message *message, struct time_spent spent) {
  ENTERED thread = spent.time ? runtime_enter() : NULL;
  if (thread) add_wait(thread, message, spent, 0);
}

/* Null if there is no room. */
static FAST_PATH struct call_class *call_class_of(const struct segment_record *record,
                                                  uint64_t bytes) {
  uint64_t key = (uintptr_t)record << 8 | (unsigned)__builtin_clzll(bytes | 1);
  uint64_t first = hash_index(key, CALL_CLASS_BITS);
  for (uint64_t i = first; i < first + MOST_PROBES; i++) {
    struct call_class *call_class = &call_classes[i % (1 << CALL_CLASS_BITS)];
    uint64_t found = LOAD(call_class->key);
    if (found == key || (!found && REPLACE(call_class->key, &found, key))) return call_class;
  }
  return NULL;
}

static FAST_PATH void divide_time(struct thread *thread, struct segment_record *record,
                                  const struct message *message, struct time_spent spent) {
  uint64_t shortest = lesser(spent.time, SLOWEST_LATENCY + message->bytes * SLOWEST_BYTE_TIME);
  struct call_class *like = call_class_of(record, message->bytes);
  if (like) {
    if (like->calls) shortest = lesser(shortest, like->shortest);
    /* A new shortest shows that the earlier calls waited longer than was thought. */
    uint64_t hindsight = like->calls++ * (like->shortest - shortest);
    like->shortest = shortest;
    record->transfer.time -= hindsight;
    spent.time += hindsight;
  }
  record->transfer.time += shortest;
  spent.time -= shortest;
  add_wait(thread, message, spent, RECORD_ESTIMATED);
}

void timing_add_completion(const struct message *message, struct time_spent spent,
                           bool is_uncounted) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  struct segment_record *record = transfer_of(thread, message, spent.node);
  if (is_tracing() && is_uncounted) trace_message(thread, message, spent.node);
  if (record) {
    if (is_uncounted) count(thread, record, message);
    if (message->kind == TRANSFER_READ || message->kind == TRANSFER_WRITE)
      add_work(thread, record, message, spent);
    else
      divide_time(thread, record, message, spent);
  }
}

void timing_hold_probe(uint32_t object, struct time_spent spent) {
  if (held_probe.spent.node != spent.node || held_probe.object != object) timing_release_probe(0);
  spent.time += held_probe.spent.time;
  held_probe.spent = spent;
  held_probe.object = object;
}

void timing_release_probe(uint32_t context) {
  if (!held_probe.spent.time) return;
  struct message awaited = {
      .wait_kind = WAIT_LATE_SENDER, .context = context, .object = held_probe.object};
  timing_add_wait(&awaited, held_probe.spent);
  held_probe.spent.time = 0;
}

/* A thread that lets others go on leaves its number and the time, and they pick those up. */
#include "maprt/trace/trace_waits.h"

enum { RELEASE_BITS = 12, THREAD_BITS = 16 };

/* Addresses that collide share an entry, and then some of their waits are ended by nobody. */
static struct release {
  _Alignas(CACHE_LINE) uintptr_t awaited;
  /* The time from the segment's start above one more than the thread's id, so that both change at
   * once. The time is zero while a lock is held. */
  uint64_t word;
} releases[1 << RELEASE_BITS];

static const uint64_t thread_mask = (1 << THREAD_BITS) - 1;

static struct release *release_of(uintptr_t awaited) {
  return &releases[hash_index(awaited, RELEASE_BITS)];
}

static uint64_t id_of(const struct thread *thread) { return (thread->entry->id + 1) & thread_mask; }

static uint64_t word_at(uintptr_t awaited) {
  const struct release *release = release_of(awaited);
  return awaited && LOAD(release->awaited) == awaited ? LOAD(release->word) : 0;
}

static void leave(uintptr_t awaited, uint64_t word) {
  STORE(release_of(awaited)->word, word);
  STORE(release_of(awaited)->awaited, awaited);
}

/* LLVM's OpenMP tells of a release so late that the next holder may have left word already. */
void trace_release(uintptr_t awaited) {
  const struct thread *thread = local.thread;
  if (!thread) return;
  uint64_t word = word_at(awaited);
  if (word && word <= thread_mask && word != id_of(thread)) return;
  leave(awaited, (clock_now() - segment->start_time) << THREAD_BITS | id_of(thread));
}

void trace_hold(const struct thread *thread, uintptr_t lock) { leave(lock, id_of(thread)); }

/* What was released before the wait began did not hold it up. */
static void name_ender(struct segment_event *event, const struct thread *thread,
                       uintptr_t awaited) {
  uint64_t word = word_at(awaited), offset = word >> THREAD_BITS;
  uint64_t time = offset ? segment->start_time + offset : event->end;
  if (!word || (word & thread_mask) == id_of(thread) || time < event->begin) return;
  event->releaser = (uint32_t)(word & thread_mask);
  event->release_time = lesser(time, event->end);
}

/* A wait that the process's end cuts short was one for the thread that ends it. */
static void add_wait(struct thread *thread, struct segment_event event, uintptr_t awaited) {
  if (event.end <= event.begin) return;
  if (event.wait_kind != WAIT_SLEEP) name_ender(&event, thread, awaited);
  if (thread == local.thread) {
    trace_add(thread, event);
    return;
  }
  if (!event.releaser && event.wait_kind != WAIT_SLEEP && local.thread) {
    event.releaser = (uint32_t)id_of(local.thread);
    event.release_time = event.end;
  }
  trace_add_for(thread, event);
}

static uintptr_t take_awaited(struct thread *thread) {
  uintptr_t awaited = current_trace(thread)->awaited;
  current_trace(thread)->awaited = 0;
  return awaited;
}

static uintptr_t awaited_in_team(const struct team_state *work) {
  const struct region *region = work->membership.region;
  if (region && work->activity == AWAITING_TASKS) return (uintptr_t)&region->last_task;
  if (region && work->activity == AT_BARRIER)
    return (uintptr_t)&region->last_to_arrive[work->membership.barriers % 2];
  return 0;
}

void trace_wait(struct thread *thread, enum wait_kind kind, uint64_t begin, uint64_t end,
                uint32_t object) {
  uintptr_t awaited = take_awaited(thread);
  if (kind == WAIT_LOCK && end < begin + CONTENDED_NANOSECONDS) return;
  add_wait(thread,
           (struct segment_event){EVENT_WAIT, .wait_kind = kind, .node = team_of(thread)->wait_node,
                                  .object = object, .begin = begin, .end = end},
           awaited ? awaited : awaited_in_team(team_of(thread)));
}

void trace_closing(struct thread *thread, uint64_t begin, uint64_t split, uint64_t end) {
  const struct region *region = team_of(thread)->membership.region;
  uintptr_t awaited = take_awaited(thread);
  bool is_called_away = awaited && split == end;
  if (region)
    add_wait(thread,
             (struct segment_event){EVENT_WAIT, .wait_kind = WAIT_BARRIER,
                                    .node = team_of(thread)->wait_node, .begin = begin,
                                    .end = split},
             is_called_away ? awaited : (uintptr_t)&region->last_to_close);
  add_wait(thread,
           (struct segment_event){EVENT_WAIT, .wait_kind = WAIT_IDLE, .begin = split, .end = end},
           awaited);
}

void trace_start(struct thread *thread) {
  struct segment_event event = {EVENT_START, .end = thread->entry->start_time};
  name_ender(&event, thread, (uintptr_t)thread);
  event.begin = event.end;
  trace_add(thread, event);
}

/* A thread that lets others go on leaves word of what it was doing, and they pick that up. */
#include "maprt/locks.h"

#include "maprt/calls.h"
#include "maprt/names.h"
#include "maprt/plain/callers.h"
#include "maprt/trace_waits.h"
#include "maprt/waits.h"

enum {
  HANDOVER_BITS = 10,
  NAME_BITS = 16,
  /* A program may have a lock for each element, and files need names too. */
  LAST_LOCK_NAME = 4096,
};

/* Locks that collide share an entry, and then lose their causes. */
static struct handover {
  _Alignas(CACHE_LINE) uintptr_t lock;
  struct cause cause;
  uint32_t waiters; /* for all but locks */
  /* A lock's waiters only set this, and leave the line shared, until a sample clears it. */
  bool is_sought;
  uint64_t named; /* a lock above its name, so that both change at once */
} handovers[1 << HANDOVER_BITS];

static struct handover *handover_of(uintptr_t lock) {
  return &handovers[scatter(lock) >> (64 - HANDOVER_BITS)];
}

static uint32_t name_of(uintptr_t lock) {
  static bool is_full;
  uint64_t named = LOAD(handover_of(lock)->named);
  if (named >> NAME_BITS == lock) return (uint16_t)named;
  if (LOAD(is_full)) return 0;
  uint32_t name = name_intern(NAME_LOCK, "", lock);
  if (name >= LAST_LOCK_NAME) {
    STORE(is_full, true);
    segment_count_loss(LOSS_NAMES);
  }
  STORE(handover_of(lock)->named, lock << NAME_BITS | name);
  return name;
}

bool lock_wait_begin(uintptr_t lock, enum activity activity) {
  struct thread *thread = call_is_wanted() ? runtime_enter() : NULL;
  if (!thread) return false;
  wait_begin(thread, activity, callers_node(thread));
  struct handover *handover = handover_of(lock);
  if (activity != AWAITING_LOCK)
    ADD(handover->waiters, 1);
  else if (!LOAD(handover->is_sought))
    STORE(handover->is_sought, true);
  runtime_leave();
  return true;
}

static SLOW_PATH void end_traced_wait(struct thread *thread, uintptr_t got, uint64_t time,
                                      struct cause cause) {
  bool is_held = got && thread->teamwork.activity == AWAITING_LOCK;
  thread->trace.awaited = got;
  wait_end(thread, time, cause);
  if (is_held) trace_hold(thread, got);
}

static void end_wait(struct thread *thread, uintptr_t lock, bool succeeded) {
  struct teamwork *work = &thread->teamwork;
  struct handover *handover = handover_of(lock);
  uint64_t time = waits_time(thread);
  struct cause cause = {.node = work->wait_node};
  if (work->activity != AWAITING_LOCK) ADD(handover->waiters, -1);
  if (succeeded && LOAD(handover->lock) == lock) cause = cause_hear(&handover->cause);
  if (work->activity != AWAITING_LOCK)
    work->samples_at_stretch = work->samples;
  else if (time - LOAD(thread->entry->wait_start) >= CONTENDED_NANOSECONDS)
    cause.object = name_of(lock);
  if (is_tracing())
    end_traced_wait(thread, succeeded ? lock : 0, time, cause);
  else
    wait_end(thread, time, cause);
}

void lock_wait_end(uintptr_t lock, bool succeeded) {
  struct thread *thread = runtime_enter();
  if (!thread) return;
  if (thread->teamwork.activity >= AWAITING_LOCK) end_wait(thread, lock, succeeded);
  runtime_leave();
}

/* Most critical sections are too short for a sample, and an earlier one's says more than none. */
static void leave_word(uintptr_t lock, uint64_t since) {
  struct thread *thread = call_is_wanted() ? runtime_enter() : NULL;
  if (!thread) return;
  struct handover *handover = handover_of(lock);
  if (thread->teamwork.samples > since || LOAD(handover->lock) != lock ||
      !PEEK(handover->cause.instruction)) {
    cause_tell(&handover->cause, waits_own_cause(thread, since));
    if (LOAD(handover->lock) != lock) STORE(handover->lock, lock);
  }
  runtime_leave();
}

void lock_releasing(uintptr_t lock) {
  const struct thread *thread = local.thread;
  if (!thread) return;
  if (is_tracing()) trace_release(lock);
  uint64_t since = thread->teamwork.samples_at_lock;
  struct handover *handover = handover_of(lock);
  bool was_sampled = thread->teamwork.samples > since;
  if (UNLIKELY(was_sampled || LOAD(handover->is_sought))) leave_word(lock, since);
  if (UNLIKELY(was_sampled)) STORE(handover->is_sought, false);
}

void lock_signalling(uintptr_t condition) {
  if (LOAD(handover_of(condition)->waiters)) lock_arriving(condition);
}

void lock_arriving(uintptr_t barrier) {
  if (is_tracing()) trace_release(barrier);
  if (local.thread) leave_word(barrier, local.thread->teamwork.samples_at_stretch);
}

/* A thread often ends just after a barrier or a signal, with no sample since. */
void lock_ending_thread(const struct thread *thread, uintptr_t handle) {
  const struct timeline *life = &thread->teamwork.timeline;
  struct cause cause = waits_own_cause(thread, thread->teamwork.samples_at_stretch);
  if (!cause.instruction && life->count) cause = life->moments[life->count - 1];
  cause_tell(&handover_of(handle)->cause, cause);
  STORE(handover_of(handle)->lock, handle);
  if (is_tracing()) trace_release(handle);
}

/* A thread that lets others go on leaves word of itself, and they pick that up. A lock needs none,
 * since it has a timeline of its own. */
#include "maprt/events/locks.h"

#include "maprt/events/calls.h"
#include "maprt/events/names.h"
#include "maprt/events/waits.h"
#include "maprt/team/timeline.h"
#include "maprt/trace/trace_waits.h"
#include "maprt/unwind/callers.h"

enum {
  HANDOVER_BITS = 10,
  NAME_BITS = 16,
  /* A program may have a lock for each element, and files need names too. */
  LAST_LOCK_NAME = 4096,
};

/* Addresses that collide share an entry, and then lose their causes. */
static struct handover {
  _Alignas(CACHE_LINE) uintptr_t lock;
  struct blocker blocker;
  uint32_t waiters; /* for all but locks */
  uint64_t named;   /* a lock above its name, so that both change at once */
} handovers[1 << HANDOVER_BITS];

static struct handover *handover_of(uintptr_t lock) {
  return &handovers[hash_index(lock, HANDOVER_BITS)];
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
  ENTERED thread = call_is_wanted() ? runtime_enter() : NULL;
  if (!thread) return false;
  wait_begin(thread, activity, callers_node(thread));
  team_of(thread)->awaited = lock;
  team_of(thread)->takes_turns |= lock == ORDERED;
  if (activity != AWAITING_LOCK) ADD(handover_of(lock)->waiters, 1);
  return true;
}

/* The holders are to blame even for a wait that fails. */
static void end_wait_for_lock(struct thread *thread, uintptr_t lock, bool succeeded) {
  uint64_t time = thread_now(thread);
  bool is_contended = time - LOAD(thread->entry->wait_start) >= CONTENDED_NANOSECONDS;
  wait_end_for(thread, time, (struct blocker){0}, is_contended ? name_of(lock) : 0);
  if (is_tracing() && succeeded) trace_hold(thread, lock);
}

static void end_wait_for_thread(struct thread *thread, uintptr_t awaited, bool succeeded) {
  struct handover *handover = handover_of(awaited);
  ADD(handover->waiters, -1);
  if (succeeded && LOAD(handover->lock) == awaited)
    wait_end_for(thread, thread_now(thread), blocker_hear(&handover->blocker), 0);
  else
    wait_time_out(thread, thread_now(thread));
}

void lock_wait_end(uintptr_t lock, bool succeeded) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  enum activity activity = team_of(thread)->activity;
  if (is_tracing() && activity >= AWAITING_LOCK)
    current_trace(thread)->awaited = succeeded ? lock : 0;
  if (activity == AWAITING_LOCK) end_wait_for_lock(thread, lock, succeeded);
  if (activity > AWAITING_LOCK) end_wait_for_thread(thread, lock, succeeded);
}

void lock_releasing(uintptr_t lock) {
  if (!local.thread) return;
  if (is_tracing()) trace_release(lock);
  struct team_state *work = team_of(local.thread);
  for (uint32_t i = work->held_count; i-- > 0;) {
    if (work->held[i] != lock) continue;
    work->held[i] = work->held[work->held_count - 1];
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    work->held_count--;
    return;
  }
}

static void leave_word(const struct thread *thread, uintptr_t awaited) {
  struct handover *handover = handover_of(awaited);
  blocker_tell(&handover->blocker, timeline_blocker(thread, sas_current(&local.probes)));
  if (LOAD(handover->lock) != awaited) STORE(handover->lock, awaited);
}

void lock_signalling(uintptr_t condition) {
  if (LOAD(handover_of(condition)->waiters)) lock_arriving(condition);
}

void lock_arriving(uintptr_t barrier) {
  if (is_tracing()) trace_release(barrier);
  ENTERED thread = call_is_wanted() ? runtime_enter() : NULL;
  if (thread) leave_word(thread, barrier);
}

void lock_ending_thread(const struct thread *thread, uintptr_t handle) {
  leave_word(thread, handle);
  if (is_tracing()) trace_release(handle);
}

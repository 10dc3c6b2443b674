/* Turns the start and end of a wait into records. */
#include "maprt/events/waits.h"

#include "maprt/team/causes.h"
#include "maprt/thread/pauses.h"
#include "maprt/trace/trace_waits.h"

static const enum wait_kind kinds[] = {
    [AT_BARRIER] = WAIT_BARRIER,        [AWAITING_TASKS] = WAIT_TASKS,
    [AWAITING_LOCK] = WAIT_LOCK,        [IN_CALL] = WAIT_SLEEP,
    [AWAITING_SIGNAL] = WAIT_CONDITION, [AWAITING_THREAD] = WAIT_JOIN,
    [AT_THREAD_BARRIER] = WAIT_BARRIER,
};

/* A wait that is being ended. */
struct ending {
  struct thread *thread;
  struct records *records;
  uint64_t begin, end;
};

/* The start is zero if there is no wait, or another thread has ended it. */
static FAST_PATH struct ending take_open_wait(struct thread *thread, struct records *records,
                                              uint64_t end) {
  uint64_t begin = __atomic_exchange_n(&thread->entry->wait_start, 0, __ATOMIC_ACQ_REL);
  if (begin && team_of(thread)->activity != IN_CALL && end > begin)
    team_of(thread)->wait_time += end - begin;
  return (struct ending){thread, records, begin, end};
}

static FAST_PATH struct wait wait_for(struct ending ending, enum wait_kind kind,
                                      struct blocker blocker) {
  struct team_state *work = team_of(ending.thread);
  uint64_t begin = ending.begin + paused_between(ending.begin, ending.end);
  struct wait wait = {ending.records,
                      ending.records == &ending.thread->records ? ending.thread : NULL,
                      kind,
                      .node = kind == WAIT_IDLE ? 0 : work->wait_node,
                      .release_node = blocker.node,
                      .length = ending.end > begin ? ending.end - begin : 0,
                      .period = {blocker.thread, ending.begin, blocker.latest, 0}};
  if (kind != WAIT_LOCK || blocker.thread) return wait;
  wait.period = (struct period){NULL, ending.begin, LOAD(timeline_of_lock(work->awaited)->latest),
                                work->awaited};
  wait.release_node = work->wait_node;
  return wait;
}

static FAST_PATH void record(struct wait wait) {
  if (wait.length) causes_blame(wait);
}

/* A worker hears nothing of its region's end, so that this one wait is the barrier's up to then,
 * and idling after. If the region is forgotten, it is long past. */
static void record_closing(struct ending ending, struct blocker given) {
  const struct membership *membership = &team_of(ending.thread)->membership;
  const struct region *region = membership->region;
  struct ending barrier = ending, idling = ending;
  if (region && LOAD(region->serial) == membership->serial) {
    uint64_t region_end = LOAD(region->end_time);
    struct blocker late = blocker_hear(&region->last_to_close);
    if (region_end && region_end < ending.end) barrier.end = greater(region_end, ending.begin);
    idling.begin = barrier.end;
    record(wait_for(barrier, WAIT_BARRIER, region_end || !given.thread ? late : given));
  }
  if (region && !given.thread) given = timeline_blocker(region->master, 0);
  record(wait_for(idling, WAIT_IDLE, given));
  if (is_tracing()) trace_closing(ending.thread, ending.begin, idling.begin, ending.end);
}

static FAST_PATH struct blocker blocker_of_wait(const struct team_state *work,
                                                struct blocker given) {
  const struct region *region = work->membership.region;
  if (work->activity == IN_CALL || work->activity == AWAITING_LOCK)
    return (struct blocker){.node = work->wait_node};
  if (given.thread || !region || work->activity > AWAITING_LOCK) return given;
  if (work->activity == AWAITING_TASKS) return blocker_hear(&region->last_task);
  return blocker_hear(&region->last_to_arrive[work->membership.barriers % 2]);
}

static void record_open_wait(struct ending ending, struct blocker given) {
  const struct team_state *work = team_of(ending.thread);
  if (!ending.begin) return;
  if (work->activity == AT_CLOSING_BARRIER) {
    record_closing(ending, given);
    return;
  }
  record(wait_for(ending, kinds[work->activity], blocker_of_wait(work, given)));
  if (is_tracing()) trace_wait(ending.thread, kinds[work->activity], ending.begin, ending.end, 0);
}

void wait_end(struct thread *thread, uint64_t time, struct blocker blocker) {
  if (team_of(thread)->activity == WORKING) return;
  record_open_wait(take_open_wait(thread, &thread->records, time), blocker);
  team_of(thread)->activity = WORKING;
}

/* Whether the thread has done little since its timeouts but try again. */
static FAST_PATH bool is_retry(const struct team_state *work, uint64_t begin) {
  const struct timeouts *timeouts = &work->timeouts;
  return timeouts->length && timeouts->awaited == work->awaited &&
         timeouts->node == work->wait_node && begin - timeouts->end <= timeouts->length;
}

static SLOW_PATH void take_over_timeouts(struct timeouts *timeouts, struct wait *wait) {
  struct segment_record key = wait_record(*wait, NO_CAUSE);
  struct segment_record *unexplained = records_look_up(wait->records, &key);
  uint64_t length = unexplained ? lesser(timeouts->length, unexplained->wait.time) : 0;
  if (unexplained) unexplained->wait.time -= length;
  wait->length += length;
  wait->period.begin = timeouts->begin;
  timeouts->length = 0;
}

void wait_end_for(struct thread *thread, uint64_t time, struct blocker blocker, uint32_t object) {
  struct team_state *work = team_of(thread);
  struct ending ending = take_open_wait(thread, &thread->records, time);
  if (ending.begin) {
    struct wait wait = wait_for(ending, kinds[work->activity], blocker);
    wait.object = object;
    if (UNLIKELY(is_retry(work, ending.begin))) take_over_timeouts(&work->timeouts, &wait);
    record(wait);
    if (is_tracing()) trace_wait(thread, kinds[work->activity], ending.begin, time, object);
  }
  work->activity = WORKING;
}

void wait_time_out(struct thread *thread, uint64_t time) {
  struct team_state *work = team_of(thread);
  struct ending ending = take_open_wait(thread, &thread->records, time);
  if (ending.begin) {
    struct wait failed = wait_for(ending, kinds[work->activity], (struct blocker){0});
    if (!is_retry(work, ending.begin))
      work->timeouts = (struct timeouts){work->awaited, work->wait_node, .begin = ending.begin};
    work->timeouts.end = time;
    work->timeouts.length += failed.length;
    if (failed.length) records_add(&thread->records, wait_record(failed, NO_CAUSE));
    if (is_tracing()) trace_wait(thread, kinds[work->activity], ending.begin, time, 0);
  }
  work->activity = WORKING;
}

void wait_cut_short(struct thread *other, uint64_t time, struct blocker blocker) {
  static struct records records; /* the other thread may be using its own */
  records_begin(&records, other->entry->id);
  record_open_wait(take_open_wait(other, &records, time), blocker);
}

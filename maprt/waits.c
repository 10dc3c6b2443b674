/* Turns the start and end of a wait into records. */
#include "maprt/waits.h"

#include "maprt/pauses.h"
#include "maprt/sas.h"
#include "maprt/trace_waits.h"

uint64_t waits_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

struct cause waits_own_cause(const struct thread *thread, uint64_t since) {
  if (thread->teamwork.samples > since) return thread->teamwork.latest_sample;
  return (struct cause){.node = sas_current(&local.probes)};
}

static struct segment_record wait_record(enum wait_kind kind, uint32_t node, uint64_t time,
                                         struct cause cause) {
  return (struct segment_record){.kind = RECORD_WAIT,
                                 .detail = kind,
                                 .node = node,
                                 .context = cause.context,
                                 .cause_node = cause.node,
                                 .object = cause.object,
                                 .where = cause.instruction,
                                 .amount = time};
}

static FAST_PATH void record(struct records *records, enum wait_kind kind, uint32_t node,
                             uint64_t begin, uint64_t end, struct cause cause) {
  if (end > begin) records_add(records, wait_record(kind, node, end - begin, cause));
}

/* Moves the start of a wait on by the time that measurement was paused in it. */
static FAST_PATH uint64_t less_pauses(uint64_t begin, uint64_t end) {
  return begin + paused_between(begin, end);
}

/* The last share counts as the wait, and the others only add their time. */
static void record_idling(struct records *records, uint64_t begin, uint64_t end, struct cause cause,
                          const struct timeline *serial) {
  uint32_t count = serial && end > begin ? serial->count : 0;
  for (uint32_t i = 0; i + 1 < count; i++) {
    uint64_t share = (end - begin) / (count - i);
    struct segment_record *part =
        records_find(records, wait_record(WAIT_IDLE, 0, 0, serial->moments[i]));
    if (!part) continue;
    part->amount += share;
    begin += share;
  }
  record(records, WAIT_IDLE, 0, begin, end, count ? serial->moments[count - 1] : cause);
}

/* A worker hears nothing of its region's end, so that this one wait is the barrier's up to then,
 * and idling after. If the region is forgotten, it is long past. */
static void record_closing(struct thread *thread, struct records *records, uint64_t begin,
                           uint64_t end, struct cause idle_cause, const struct timeline *serial) {
  const struct teamwork *work = &thread->teamwork;
  const struct region *region = work->membership.region;
  uint64_t split = begin;
  if (region) {
    uint64_t region_end = LOAD(region->end_time);
    struct cause late = cause_hear(&region->last_to_close);
    if (LOAD(region->serial) == work->membership.serial)
      split = region_end && region_end < end ? region_end : end;
    if (split < begin) split = begin;
    record(records, WAIT_BARRIER, work->wait_node, less_pauses(begin, split), split, late);
  }
  record_idling(records, less_pauses(split, end), end, idle_cause, serial);
  if (is_tracing()) trace_closing(thread, begin, split, end);
}

static const enum wait_kind kinds[] = {
    [AT_BARRIER] = WAIT_BARRIER,        [AWAITING_TASKS] = WAIT_TASKS,
    [AWAITING_LOCK] = WAIT_LOCK,        [IN_CALL] = WAIT_SLEEP,
    [AWAITING_SIGNAL] = WAIT_CONDITION, [AWAITING_THREAD] = WAIT_JOIN,
    [AT_THREAD_BARRIER] = WAIT_BARRIER,
};

static FAST_PATH struct cause cause_of_wait(const struct teamwork *work, struct cause given) {
  const struct region *region = work->membership.region;
  if (work->activity >= AWAITING_LOCK && work->activity != IN_CALL) return given;
  if (!region || work->activity == IN_CALL) return (struct cause){.node = work->wait_node};
  if (work->activity == AWAITING_TASKS) return cause_hear(&region->last_task);
  return cause_hear(&region->last_to_arrive[work->membership.barriers % 2]);
}

static void record_open_wait(struct thread *thread, struct records *records, uint64_t end,
                             struct cause cause, const struct timeline *serial) {
  const struct teamwork *work = &thread->teamwork;
  uint64_t begin = __atomic_exchange_n(&thread->entry->wait_start, 0, __ATOMIC_ACQ_REL);
  if (!begin) return;
  if (work->activity != IN_CALL && end > begin) thread->progress.wait_time += end - begin;
  if (work->activity == AT_CLOSING_BARRIER) {
    record_closing(thread, records, begin, end, cause, serial);
    return;
  }
  record(records, kinds[work->activity], work->wait_node, less_pauses(begin, end), end,
         cause_of_wait(work, cause));
  if (is_tracing()) trace_wait(thread, kinds[work->activity], begin, end, cause.object);
}

void wait_end(struct thread *thread, uint64_t time, struct cause cause) {
  wait_end_after(thread, time, cause, NULL);
}

void wait_end_after(struct thread *thread, uint64_t time, struct cause cause,
                    const struct timeline *serial) {
  if (thread->teamwork.activity == WORKING) return;
  record_open_wait(thread, &thread->records, time, cause, serial);
  thread->teamwork.activity = WORKING;
}

void wait_cut_short(struct thread *other, uint64_t time, struct cause cause,
                    const struct timeline *serial) {
  static struct records records; /* the other thread may be using its own */
  records_begin(&records, other->entry->id);
  record_open_wait(other, &records, time, cause, serial);
}

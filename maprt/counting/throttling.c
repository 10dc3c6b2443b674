/* Decides when to throttle a slot, and draws its intervals. */
#include "maprt/counting/throttling.h"

#include "maprt/sas/slots.h"
#include "maprt/thread/budget.h"

enum {
  /* A request that reports this much work is cheap enough already. */
  HEAVY_WORK = 2000,
  /* What a thread does after its last firing is lost, so an interval is kept to a small part of
   * what the thread has done. */
  WARM_UP_REQUESTS = 1 << 15,
  INTERVALS_SO_FAR = 1 << 14,
  SHORTEST_INTERVAL = 64,
  LONGEST_INTERVAL = 8192,
  /* A slot's first requests are all looked at, and then ever fewer. */
  LOOKS_SO_FAR = 128,
  LONGEST_LOOK_GAP = 8192,
  HISTORIES_PER_PAGE = 2048,
};

struct throttling {
  uint64_t draws;
  uint64_t generation;        /* of the thread whose intervals these are */
  long intervals[COUNTDOWNS]; /* what each countdown last started from */
  struct slot_history *histories[MAX_SLOTS / HISTORIES_PER_PAGE];
};

THREAD_STATE(struct throttling, throttling)

static unsigned countdowns_given;

void throttling_begin_thread(struct thread *thread) {
  struct throttling *own = throttling_of(thread);
  if (own->generation && own->generation != thread->generation)
    for (int i = 0; i < COUNTDOWNS; i++) own->intervals[i] = 0;
  own->generation = thread->generation;
}

static uint64_t draw_below(struct thread *thread, uint64_t limit) {
  uint64_t bits = hash_word(thread->index + 1 + ++throttling_of(thread)->draws);
  bits = hash_word(bits ^ bits >> 31);
  bits = hash_word(bits ^ bits >> 29);
  return (uint64_t)((unsigned __int128)bits * limit >> 64);
}

struct slot_history *throttling_history_of(struct thread *thread, uint32_t slot) {
  struct slot_history **page = &throttling_of(thread)->histories[slot / HISTORIES_PER_PAGE];
  if (!*page) *page = system_reserve(HISTORIES_PER_PAGE * sizeof **page);
  return *page ? &(*page)[slot % HISTORIES_PER_PAGE] : NULL;
}

/* The hottest slots come here first and most often. The estimate holds for slots that share a
 * countdown too, so they take them in turn. */
static void consider_throttling(const struct thread *thread, struct __parlance_slot *slot,
                                const struct slot_history *history) {
  if (slot_traits[slot->id] & __parlance_trait_never_throttle ||
      history->work / history->requests > HEAVY_WORK || budget_allows_exactness(account_of(thread)))
    return;
  unsigned index = 1 + ADD(countdowns_given, 1) % (COUNTDOWNS - 1);
  int open = throttling_open_offset();
  if (REPLACE(slot->offset, &open, (int)local_offset(&local.countdowns[index])))
    LOG("slot %u is throttled", slot->id);
}

static long draw_interval(struct thread *thread, const struct slot_history *history) {
  if (history->requests < WARM_UP_REQUESTS) return 0;
  unsigned doublings = account_of(thread)->backoff > 0;
  uint64_t requests = history->requests / INTERVALS_SO_FAR << doublings;
  if (requests < SHORTEST_INTERVAL) requests = SHORTEST_INTERVAL;
  if (requests > LONGEST_INTERVAL) requests = LONGEST_INTERVAL;
  uint64_t mean = requests * history->work / history->requests;
  return (long)(1 + draw_below(thread, 2 * mean));
}

static uint64_t restart_countdown(struct thread *thread, struct slot_history *history, long index,
                                  uint64_t work) {
  long *countdown = &local.countdowns[index];
  /* The slot was throttled after the probe read it, so the probe used the other countdown. */
  if (*countdown > 0 || throttling_of(thread)->intervals[index] - *countdown < (long)work)
    return work;
  uint64_t elapsed = (uint64_t)(throttling_of(thread)->intervals[index] - *countdown);
  uint64_t requests = work == 1 ? elapsed : elapsed / work;
  history->requests += requests;
  history->work += elapsed;
  /* One request's work may be far from the mean. */
  uint64_t mean_work = history->work / history->requests;
  account_of(thread)->silent_probes += (elapsed - work) / (mean_work > work ? mean_work : work);
  *countdown = throttling_of(thread)->intervals[index] = draw_interval(thread, history);
  return elapsed;
}

struct weight throttling_weigh(struct thread *thread, const struct __parlance_slot *slot,
                               struct slot_history *history, uint64_t work) {
  long index = ((long)LOAD(slot->offset) - throttling_open_offset()) / (long)sizeof(long);
  local.countdowns[0] = 0;
  if (index <= 0 || index >= COUNTDOWNS) {
    history->generation = thread->generation;
    return (struct weight){work, work};
  }
  /* The history may be that of a thread that has ended, whose state this one took over. */
  if (history->generation != thread->generation)
    *history = (struct slot_history){.generation = thread->generation};
  return (struct weight){restart_countdown(thread, history, index, work), work};
}

static uint64_t take_look(struct thread *thread, struct slot_history *history) {
  if (history->requests <= history->next_look) return 0;
  uint64_t look = history->requests - history->last_look;
  uint64_t mean = history->requests / LOOKS_SO_FAR;
  if (mean > LONGEST_LOOK_GAP) mean = LONGEST_LOOK_GAP;
  history->last_look = history->requests;
  history->next_look =
      history->requests + draw_below(thread, 2 * mean << account_of(thread)->backoff);
  if (history->requests <= THROTTLING_EXACT_REQUESTS &&
      history->next_look > THROTTLING_EXACT_REQUESTS)
    history->next_look = THROTTLING_EXACT_REQUESTS;
  return look;
}

/* A slot has many records, each of which holds back what it was allowed. So that is a part of what
 * the record has had, and a slot is throttled a little after its million, and never before. */
static void allow_quick_path(const struct slot_history *history, struct segment_record *leader) {
  uint64_t until_look = history->next_look - history->requests, most = leader->count.requests / 2;
  leader->count.request_limit = leader->count.requests + (until_look < most ? until_look : most);
}

uint64_t throttling_settle(struct thread *thread, struct __parlance_slot *slot,
                           struct slot_history *history, struct segment_record *leader,
                           uint64_t work) {
  uint64_t requests = 1;
  if (leader) {
    requests = (uint32_t)++leader->count.requests - leader->settled_requests;
    leader->settled_requests = (uint32_t)leader->count.requests;
  }
  account_of(thread)->requests += requests;
  if (LOAD(slot->offset) != throttling_open_offset()) return take_look(thread, history);
  history->requests += requests;
  history->work += requests * work;
  uint64_t look = take_look(thread, history);
  /* Threads pool their requests at each look, so that a team pays for one million, not for many. */
  if (look && (LOAD(slot_requests[slot->id]) > THROTTLING_EXACT_REQUESTS ||
               ADD(slot_requests[slot->id], look) > THROTTLING_EXACT_REQUESTS))
    consider_throttling(thread, slot, history);
  if (leader) allow_quick_path(history, leader);
  return look;
}

uint64_t throttling_scale(struct thread *thread, uint64_t count, struct weight weight) {
  ASSERT(weight.work && weight.elapsed >= weight.work);
  if (count == weight.work) return weight.elapsed;
  uint64_t rest = count * (weight.elapsed % weight.work) + draw_below(thread, weight.work);
  return count * (weight.elapsed / weight.work) + rest / weight.work;
}

/* Decides when to thin a slot, and draws its intervals. */
#include "maprt/counting/throttling.h"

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
};

static unsigned countdowns_given;

static uint64_t draw_below(struct thread *thread, uint64_t limit) {
  uint64_t bits = thread->random += 0x9e3779b97f4a7c15U;
  bits = scatter(bits ^ bits >> 31);
  bits = scatter(bits ^ bits >> 29);
  return (uint64_t)((unsigned __int128)bits * limit >> 64);
}

struct site *thinning_site_of(struct thread *thread, uint32_t slot) {
  struct site **page = &thread->sites[slot / SITES_PER_PAGE];
  if (!*page) *page = system_reserve(SITES_PER_PAGE * sizeof **page);
  return *page ? &(*page)[slot % SITES_PER_PAGE] : NULL;
}

/* The hottest slots come here first and most often. The estimate holds for slots that share a
 * countdown too, so they take them in turn. */
static void consider_thinning(const struct thread *thread, struct __parlance_slot *slot,
                              const struct site *site) {
  if (slot_traits[slot->id] & __parlance_trait_never_throttle ||
      site->work / site->requests > HEAVY_WORK || budget_allows_exactness(&thread->account))
    return;
  unsigned index = 1 + ADD(countdowns_given, 1) % (COUNTDOWNS - 1);
  int open = thinning_open_offset();
  REPLACE(slot->offset, &open, (int)local_offset(&local.countdowns[index]));
}

static long draw_interval(struct thread *thread, const struct site *site) {
  if (site->requests < WARM_UP_REQUESTS) return 0;
  unsigned doublings = thread->account.thrift > 0;
  uint64_t requests = site->requests / INTERVALS_SO_FAR << doublings;
  if (requests < SHORTEST_INTERVAL) requests = SHORTEST_INTERVAL;
  if (requests > LONGEST_INTERVAL) requests = LONGEST_INTERVAL;
  uint64_t mean = requests * site->work / site->requests;
  return (long)(1 + draw_below(thread, 2 * mean));
}

static uint64_t restart_countdown(struct thread *thread, struct site *site, long index,
                                  uint64_t work) {
  long *countdown = &local.countdowns[index];
  /* The slot was thinned after the probe read it, so the probe used the other countdown. */
  if (*countdown > 0 || thread->intervals[index] - *countdown < (long)work) return work;
  uint64_t elapsed = (uint64_t)(thread->intervals[index] - *countdown);
  uint64_t requests = work == 1 ? elapsed : elapsed / work;
  site->requests += requests;
  site->work += elapsed;
  /* One request's work may be far from the mean. */
  uint64_t mean_work = site->work / site->requests;
  thread->account.silent_probes += (elapsed - work) / (mean_work > work ? mean_work : work);
  *countdown = thread->intervals[index] = draw_interval(thread, site);
  return elapsed;
}

struct weight thinning_weigh(struct thread *thread, const struct __parlance_slot *slot,
                             struct site *site, uint64_t work) {
  long index = ((long)LOAD(slot->offset) - thinning_open_offset()) / (long)sizeof(long);
  local.countdowns[0] = 0;
  if (index <= 0 || index >= COUNTDOWNS) {
    site->generation = thread->generation;
    return (struct weight){work, work};
  }
  /* The history may be that of a thread that has ended, whose state this one took over. */
  if (site->generation != thread->generation)
    *site = (struct site){.generation = thread->generation};
  return (struct weight){restart_countdown(thread, site, index, work), work};
}

static uint64_t take_look(struct thread *thread, struct site *site) {
  if (site->requests <= site->next_look) return 0;
  uint64_t look = site->requests - site->last_look;
  uint64_t mean = site->requests / LOOKS_SO_FAR;
  if (mean > LONGEST_LOOK_GAP) mean = LONGEST_LOOK_GAP;
  site->last_look = site->requests;
  site->next_look = site->requests + draw_below(thread, 2 * mean << thread->account.thrift);
  if (site->requests <= THINNING_EXACT_REQUESTS && site->next_look > THINNING_EXACT_REQUESTS)
    site->next_look = THINNING_EXACT_REQUESTS;
  return look;
}

/* A slot has many records, each of which holds back what it was allowed. So that is a part of what
 * the record has had, and a slot is thinned a little after its million, and never before. */
static void allow_quick_path(const struct site *site, struct segment_record *leader) {
  uint64_t until_look = site->next_look - site->requests, most = leader->events / 2;
  leader->offset = leader->events + (until_look < most ? until_look : most);
}

uint64_t thinning_settle(struct thread *thread, struct __parlance_slot *slot, struct site *site,
                         struct segment_record *leader, uint64_t work) {
  uint64_t requests = 1;
  if (leader) {
    requests = (uint32_t)++leader->events - leader->settled;
    leader->settled = (uint32_t)leader->events;
  }
  thread->account.requests += requests;
  if (LOAD(slot->offset) != thinning_open_offset()) return take_look(thread, site);
  site->requests += requests;
  site->work += requests * work;
  uint64_t look = take_look(thread, site);
  /* Threads pool their requests at each look, so that a team pays for one million, not for many. */
  if (look && (LOAD(slot_requests[slot->id]) > THINNING_EXACT_REQUESTS ||
               ADD(slot_requests[slot->id], look) > THINNING_EXACT_REQUESTS))
    consider_thinning(thread, slot, site);
  if (leader) allow_quick_path(site, leader);
  return look;
}

uint64_t thinning_scale(struct thread *thread, uint64_t count, struct weight weight) {
  if (count == weight.work) return weight.elapsed;
  uint64_t rest = count * (weight.elapsed % weight.work) + draw_below(thread, weight.work);
  return count * (weight.elapsed / weight.work) + rest / weight.work;
}

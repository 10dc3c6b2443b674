/* Decides when to thin a gate, and draws its intervals. */
#include "maprt/thinning.h"

enum {
  /* A request that reports this much work is cheap enough already. */
  HEAVY_WORK = 2000,
  /* What a thread does after its last firing is lost, so an interval is kept to a small part of
   * what the thread has done. */
  WARM_UP_REQUESTS = 1 << 15,
  INTERVALS_SO_FAR = 1 << 14,
  SHORTEST_INTERVAL = 64,
  LONGEST_INTERVAL = 8192,
  /* A gate's first requests are all looked at, and then ever fewer. */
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

struct site *thinning_site_of(struct thread *thread, uint32_t gate) {
  struct site **page = &thread->sites[gate / SITES_PER_PAGE];
  if (!*page) *page = system_reserve(SITES_PER_PAGE * sizeof **page);
  return *page ? &(*page)[gate % SITES_PER_PAGE] : NULL;
}

/* The estimate holds for gates that share a countdown too, so they take them in turn. */
static void consider_thinning(struct __parlance_gate *gate, struct site *site) {
  if (gate_traits[gate->id] & __parlance_trait_never_thin ||
      site->work / site->requests > HEAVY_WORK) {
    site->requests = site->work = site->next_look = site->look_gap = 0;
    STORE(gate_requests[gate->id], 0);
    return;
  }
  unsigned slot = 1 + ADD(countdowns_given, 1) % (COUNTDOWNS - 1);
  int open = thinning_open_offset();
  REPLACE(gate->offset, &open, (int)local_offset(&local.countdowns[slot]));
}

static long draw_interval(struct thread *thread, const struct site *site) {
  if (site->requests < WARM_UP_REQUESTS) return 0;
  uint64_t requests = site->requests / INTERVALS_SO_FAR;
  if (requests < SHORTEST_INTERVAL) requests = SHORTEST_INTERVAL;
  if (requests > LONGEST_INTERVAL) requests = LONGEST_INTERVAL;
  uint64_t mean = requests * site->work / site->requests;
  return (long)(1 + draw_below(thread, 2 * mean));
}

static uint64_t restart_countdown(struct thread *thread, struct site *site, long slot,
                                  uint64_t work) {
  long *countdown = &local.countdowns[slot];
  /* The gate was thinned after the probe read it, so the probe used the other countdown. */
  if (*countdown > 0 || thread->intervals[slot] - *countdown < (long)work) return work;
  uint64_t elapsed = (uint64_t)(thread->intervals[slot] - *countdown);
  site->requests += elapsed / work;
  site->work += elapsed;
  *countdown = thread->intervals[slot] = draw_interval(thread, site);
  return elapsed;
}

static uint64_t elapsed_work(struct thread *thread, struct __parlance_gate *gate, struct site *site,
                             uint64_t work) {
  long slot = ((long)LOAD(gate->offset) - thinning_open_offset()) / (long)sizeof(long);
  if (slot > 0 && slot < COUNTDOWNS) {
    /* The history may be that of a thread that has ended, whose state this one took over. */
    if (site->generation != thread->generation)
      *site = (struct site){.generation = thread->generation};
    return restart_countdown(thread, site, slot, work);
  }
  site->requests++;
  site->work += work;
  site->generation = thread->generation;
  /* Threads pool their requests at each look, so that a team pays for one million and not for many.
   */
  bool is_past = site->requests > site->next_look &&
                 ADD(gate_requests[gate->id], site->look_gap + 1) > THINNING_EXACT_REQUESTS + 1U;
  if (is_past || site->requests > THINNING_EXACT_REQUESTS) consider_thinning(gate, site);
  return work;
}

/* Also brings an open gate back here when it is due for thinning. */
static uint64_t take_look(struct thread *thread, struct site *site) {
  if (site->requests <= site->next_look) return 0;
  uint64_t look = site->look_gap + 1;
  uint64_t mean = site->requests / LOOKS_SO_FAR;
  site->look_gap = draw_below(thread, 2 * (mean < LONGEST_LOOK_GAP ? mean : LONGEST_LOOK_GAP));
  site->next_look = site->requests + site->look_gap;
  if (site->requests <= THINNING_EXACT_REQUESTS && site->next_look > THINNING_EXACT_REQUESTS)
    site->look_gap = (site->next_look = THINNING_EXACT_REQUESTS) - site->requests;
  return look;
}

struct weight thinning_reweigh(struct thread *thread, struct __parlance_gate *gate, uint64_t work) {
  struct site *site = thinning_site_of(thread, gate->id);
  if (!site) return (struct weight){work, work, 0};
  uint64_t elapsed = elapsed_work(thread, gate, site, work);
  return (struct weight){elapsed, work, take_look(thread, site)};
}

uint64_t thinning_scale(struct thread *thread, uint64_t count, struct weight weight) {
  if (count == weight.work) return weight.elapsed;
  uint64_t rest = count * (weight.elapsed % weight.work) + draw_below(thread, weight.work);
  return count * (weight.elapsed / weight.work) + rest / weight.work;
}

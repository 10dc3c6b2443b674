/* Thinning: a gate that has been asked a million times fires only at random intervals of work,
 * and each firing stands for the work since the one before. */
#ifndef PARLANCE_MAPRT_THINNING_H
#define PARLANCE_MAPRT_THINNING_H

#include "maprt/thread.h"

enum { THINNING_EXACT_REQUESTS = 1000000 };

/* Counts are to be multiplied by `elapsed / work`. */
struct weight {
  uint64_t elapsed;
  uint64_t work;
  /* Now and then it is time to look where the accesses go, on behalf of this many requests. */
  uint64_t look;
};

/* The `offset` of a gate that fires every time. */
static FAST_PATH int thinning_open_offset(void) { return (int)local_offset(&local.countdowns[0]); }

/* Null if there is no room. */
struct site *thinning_site_of(struct thread *thread, uint32_t gate);
struct weight thinning_reweigh(struct thread *thread, struct __parlance_gate *gate, uint64_t work);
/* Rounds at random, so that sums are unbiased. */
uint64_t thinning_scale(struct thread *thread, uint64_t count, struct weight weight);

/* Sets the countdown for the next firing, and returns the weight of this one. */
static FAST_PATH struct weight thinning_weigh(struct thread *thread, struct __parlance_gate *gate,
                                              uint64_t work) {
  struct site *sites = thread->sites[gate->id / SITES_PER_PAGE];
  local.countdowns[0] = 0;
  if (LIKELY(sites && gate->offset == thinning_open_offset())) {
    struct site *site = &sites[gate->id % SITES_PER_PAGE];
    if (LIKELY(site->requests < site->next_look)) {
      site->requests++;
      site->work += work;
      return (struct weight){work, work, 0};
    }
  }
  return thinning_reweigh(thread, gate, work);
}

#endif

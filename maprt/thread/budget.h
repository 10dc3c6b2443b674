/* The cost model: what profiling has cost a thread so far, and what it can afford. Each thread
 * keeps its own account, so the threads share nothing, and their sum is under the budget too. */
#ifndef PARLANCE_MAPRT_THREAD_BUDGET_H
#define PARLANCE_MAPRT_THREAD_BUDGET_H

#include "maprt/thread/thread.h"

enum { DEFAULT_BUDGET_PER_MILLION = 30000, MOST_BACKOFF = 3, MOST_SAMPLE_DOUBLINGS = 3 };

/* Times are nanoseconds. An account outlives its thread, so that short ones learn from others. */
struct account {
  uint64_t samples;
  uint64_t requests;
  uint64_t silent_probes; /* that ran at throttled slots and made no request */
  uint64_t time;          /* that the thread has worked */
  uint64_t spent;         /* of that time, on profiling */
  uint64_t inline_spent;  /* of that, in the probes' own instructions */
  /* Since the rate of samples was last reviewed. */
  uint64_t recent_time, recent_sampling;
  /* How often the gaps between looks are doubled. Any at all doubles throttled slots' intervals. */
  unsigned backoff;
  unsigned sample_doublings; /* of the time between samples */
};

THREAD_STATE(struct account, account)

/* What a sample stands for, and the parts of that which are known to be profiling. */
struct expense {
  uint64_t time;
  uint64_t sampling; /* taking the sample before it */
  uint64_t runtime;  /* requests and adaptors */
  uint64_t probes;
};

/* Null or empty texts leave the defaults, as does a share that is no number from 0 to 1. */
void budget_set(const char *share, const char *exact);
bool budget_is_exact(void);
/* What one probe that makes no request takes. */
void budget_set_probe_cost(uint64_t picoseconds);

/* The time that silent probes must have taken, beyond what samples have found in probes. */
uint64_t budget_unseen_probe_time(const struct account *account);
void budget_book(struct account *account, struct expense expense);
/* Whether a slot that is past its million may go on firing every time. */
bool budget_allows_exactness(const struct account *account);

#endif

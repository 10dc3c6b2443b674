/* The cost model: what profiling has cost a thread so far, and what it can afford. Each thread
 * keeps its own account, so the threads share nothing, and their sum is under the budget too. */
#ifndef PARLANCE_MAPRT_THREAD_BUDGET_H
#define PARLANCE_MAPRT_THREAD_BUDGET_H

#include "maprt/thread/thread.h"

enum { DEFAULT_BUDGET_PER_MILLION = 30000, MOST_SAMPLE_DOUBLINGS = 3 };

/* In nanoseconds. Samples are too few to tell a hundredth of a second's work, so counting is priced
 * by the piece. */
enum {
  COST_OF_REQUEST = 6,
  COST_OF_TALLY = 4,
  COST_OF_FULL_PATH = 80,
  COST_OF_NEW_RECORD = 400,
  COST_OF_LOOK = 200,
  COST_OF_HEAT_POINT = 20,
  COST_OF_HEAT_BIN = 250,
  COST_OF_CHECK = 12,
  COST_OF_UNWINDING = 30,
  COST_OF_STEP = 30, /* of a walk that is not in the cache */
  /* What has not run for a while is in no cache. */
  COST_OF_RARE_ENTRY = 800,
  RARE_REQUEST_FACTOR = 3,
  /* In the probed copy's own instructions, which samples take for the program's. */
  COST_OF_PROBED_CODE = 20,
  COST_OF_RARE_PROBED_CODE = 1000,
};

/* Times are nanoseconds. An account outlives its thread, so that short ones learn from others. */
struct account {
  uint64_t samples;
  uint64_t counting;         /* by the prices above */
  uint64_t exact_counting;   /* of that, where every entry was probed */
  uint64_t earlier_counting; /* at the latest check */
  uint64_t granted;          /* of the process's first allowance for that */
  uint64_t clean_entries;    /* that checks have chosen */
  uint64_t probed_code;      /* by the prices above */
  uint64_t time;             /* that the thread has worked */
  uint64_t inline_spent;     /* of that time, in the probes' own instructions */
  uint64_t looking;          /* at where accesses go, by the prices above */
  /* Since the rate of samples was last reviewed. */
  uint64_t recent_time, recent_sampling;
  bool is_estimating;        /* since the latest check */
  unsigned sample_doublings; /* of the time between samples */
};

THREAD_STATE(struct account, account)

/* What a sample stands for, and the parts of that which the account keeps. */
struct expense {
  uint64_t time;
  uint64_t sampling; /* taking the sample before it */
  uint64_t probes;
};

/* Null or empty texts leave the defaults, as does a share that is no number from 0 to 1. */
void budget_set(const char *share, const char *exact);
bool budget_is_exact(void);
/* An amount that suits the default budget, in proportion to this one. */
uint64_t budget_scale(uint64_t amount);
/* What a check takes to choose the clean copy. */
void budget_set_check_cost(uint64_t picoseconds);

static FAST_PATH void budget_charge(struct account *account, uint64_t nanoseconds) {
  account->counting += nanoseconds;
}

/* The time that checks and probed copies must have taken, less what samples found in probes. */
uint64_t budget_unseen_probe_time(const struct account *account);
void budget_book(struct account *account, struct expense expense);
/* A check has chosen the probed copy, for this entry alone or for others too. */
static FAST_PATH void budget_note_entry(struct account *account, bool is_estimating) {
  uint64_t latest = account->counting - account->earlier_counting;
  if (account->is_estimating)
    budget_charge(account, COST_OF_RARE_ENTRY + (RARE_REQUEST_FACTOR - 1) * latest);
  else
    account->exact_counting += latest;
  account->earlier_counting = account->counting;
  account->is_estimating = is_estimating;
  account->probed_code += is_estimating ? COST_OF_RARE_PROBED_CODE : COST_OF_PROBED_CODE;
  budget_charge(account, COST_OF_CHECK);
}

/* Whether heat maps may have all the detail that they want. */
bool budget_allows_looks(const struct account *account);
/* Whether a check that has chosen the probed copy every time may go on so. */
bool budget_allows_exactness(struct account *account);
/* How many times sparser than at best the probed entries must be, for counting to pay its debt. */
uint64_t budget_strain(const struct account *account);

#endif

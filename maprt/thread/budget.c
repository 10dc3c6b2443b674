/* Keeps a thread's account, and derives from it how sparing the thread must be. */
#include "maprt/thread/budget.h"

enum {
  MILLION = 1000000,
  /* Before this much work there are too few samples to judge by. */
  REVIEW_TIME = 100 * MILLION,
  /* Samples may miss requests that cost a percent of a short run, so their number counts too. */
  REQUEST_NANOSECONDS = 10,
  /* The rest is kept for the slots whose first million is yet to come. */
  EXACTNESS_DIVISOR = 3,
  SAMPLING_DIVISOR = 3,
  /* Times need this many samples at each rate, unless the user wants it cheaper than usual. */
  SAMPLES_PER_RATE = 500,
};

static uint64_t per_million = DEFAULT_BUDGET_PER_MILLION;
static uint64_t probe_picoseconds;
static bool is_exact;

/* By hand, since the C library's way depends on the program's locale. */
static uint64_t parse_share(const char *text) {
  uint64_t digits = 0;
  int exponent = 6, step = 0;
  for (; (*text >= '0' && *text <= '9') || (*text == '.' && !step); text++) {
    if (*text == '.') {
      step = 1;
    } else if (digits <= MILLION) {
      digits = digits * 10 + (uint64_t)(*text - '0');
      exponent -= step;
    }
  }
  if (*text || digits == 0) return DEFAULT_BUDGET_PER_MILLION;
  for (; exponent > 0; exponent--) digits *= 10;
  for (; exponent < 0; exponent++) digits /= 10;
  return digits <= MILLION ? digits : DEFAULT_BUDGET_PER_MILLION;
}

void budget_set(const char *share, const char *exact) {
  per_million = share ? parse_share(share) : DEFAULT_BUDGET_PER_MILLION;
  is_exact = exact && *exact && (exact[0] != '0' || exact[1]);
}

bool budget_is_exact(void) { return is_exact; }

void budget_set_probe_cost(uint64_t picoseconds) { probe_picoseconds = picoseconds; }

static uint64_t allowance(uint64_t time) { return time / 1000 * per_million / 1000; }

uint64_t budget_unseen_probe_time(const struct account *account) {
  uint64_t modelled = account->silent_probes / 1000 * probe_picoseconds;
  return modelled > account->inline_spent ? modelled - account->inline_spent : 0;
}

/* Fewer samples cannot pay for the probes, and make every time less sure. So their rate answers
 * only to their own cost. */
static void review_sampling(struct account *account) {
  uint64_t share = allowance(account->recent_time) / SAMPLING_DIVISOR;
  bool has_enough = per_million < DEFAULT_BUDGET_PER_MILLION ||
                    account->samples / SAMPLES_PER_RATE > account->sample_doublings;
  if (account->recent_sampling > share && has_enough &&
      account->sample_doublings < MOST_SAMPLE_DOUBLINGS)
    account->sample_doublings++;
  else if (account->recent_sampling < share / 3 && account->sample_doublings > 0)
    account->sample_doublings--;
}

static void review(struct account *account) {
  bool is_over = account->spent > allowance(account->time);
  if (is_over && !is_exact && account->backoff < MOST_BACKOFF) account->backoff++;
  if (!is_over && account->backoff > 0) account->backoff--;
  review_sampling(account);
  account->recent_time = account->recent_sampling = 0;
}

void budget_book(struct account *account, struct expense expense) {
  account->samples++;
  account->time += expense.time;
  account->spent += expense.sampling + expense.runtime + expense.probes;
  account->inline_spent += expense.probes;
  account->recent_time += expense.time;
  account->recent_sampling += expense.sampling;
  if (account->recent_time >= REVIEW_TIME) review(account);
}

bool budget_allows_exactness(const struct account *account) {
  uint64_t room = allowance(account->time);
  if (per_million < MILLION) room /= EXACTNESS_DIVISOR;
  return is_exact || (account->spent < room && account->requests * REQUEST_NANOSECONDS < room);
}

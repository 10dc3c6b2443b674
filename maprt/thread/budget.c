/* Keeps a thread's account, and derives from it how sparing the thread must be. */
#include "maprt/thread/budget.h"

enum {
  MILLION = 1000000,
  /* Before this much work there are too few samples to judge by. */
  REVIEW_TIME = 40 * MILLION,
  /* A process begins with the budget for this long, so that a small program is counted exactly. */
  GRANT_TIME = 600 * MILLION,
  GRANT_STEP = 100000,
  DEBT_PER_STRAIN = 200000,
  COUNTING_DIVISOR = 3,
  /* Of that, this part is kept for counting new code exactly. */
  EXACT_DIVISOR = 6,
  SAMPLING_DIVISOR = 6,
  /* For the heat maps, of which a thread can afford a few at once. */
  LOOKING_DIVISOR = 20,
  LOOKING_GRANT_TIME = 2000 * MILLION,
  /* Times need this many samples at each rate, unless the user wants it cheaper than usual. */
  SAMPLES_PER_RATE = 400,
};

static uint64_t per_million = DEFAULT_BUDGET_PER_MILLION;
static uint64_t check_picoseconds;
static bool is_exact;
static uint64_t granted;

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

uint64_t budget_scale(uint64_t amount) { return amount * per_million / DEFAULT_BUDGET_PER_MILLION; }

void budget_set_check_cost(uint64_t picoseconds) { check_picoseconds = picoseconds; }

static uint64_t allowance(uint64_t time) { return time / 1000 * per_million / 1000; }

uint64_t budget_unseen_probe_time(const struct account *account) {
  uint64_t modelled = account->clean_entries / 1000 * check_picoseconds + account->probed_code;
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
  account->recent_time = account->recent_sampling = 0;
}

static uint64_t counting_allowance(uint64_t time) {
  return per_million < MILLION ? allowance(time) / COUNTING_DIVISOR : time;
}

static uint64_t exact_allowance(const struct account *account) {
  return account->granted +
         counting_allowance(account->time) / (per_million < MILLION ? EXACT_DIVISOR : 1);
}

void budget_book(struct account *account, struct expense expense) {
  account->samples++;
  account->time += expense.time;
  account->inline_spent += expense.probes;
  account->recent_time += expense.time;
  account->recent_sampling += expense.sampling;
  if (account->recent_time >= REVIEW_TIME) review_sampling(account);
}

bool budget_allows_looks(const struct account *account) {
  return is_exact ||
         account->looking < allowance(LOOKING_GRANT_TIME + account->time) / LOOKING_DIVISOR;
}

bool budget_allows_exactness(struct account *account) {
  if (is_exact) return true;
  while (account->exact_counting >= exact_allowance(account) &&
         PEEK(granted) < allowance(GRANT_TIME)) {
    ADD(granted, GRANT_STEP);
    account->granted += GRANT_STEP;
  }
  /* The strain pays for what was overdrawn, so that later code need not wait for that. */
  account->exact_counting = lesser(account->exact_counting, exact_allowance(account));
  return account->exact_counting < exact_allowance(account);
}

uint64_t budget_strain(const struct account *account) {
  uint64_t allowed = account->granted + counting_allowance(account->time);
  return 1 + (account->counting - lesser(account->counting, allowed)) /
                 greater(budget_scale(DEBT_PER_STRAIN), 1);
}

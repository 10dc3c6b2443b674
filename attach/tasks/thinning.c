/* Each of a thread's samples earns it a share of one, and it keeps a sample for each whole. */
#include "attach/tasks/thinning.h"

#include "instrumenter/wrapper/system/proc.h"

/* Of all threads, for each kind of ring. One costs about 60 microseconds. */
enum { MOST_SAMPLES_PER_SECOND = 300, REVIEW_TIME = 50000000 };
/* Workers' samples get their callers from those of the initial thread. */
static const double least_initial_share = 0.5;

static double shares[RINGS];
static unsigned arrivals[RINGS];
static bool is_starting;

void thinning_begin_round(bool is_last) {
  static uint64_t since;
  uint64_t now = proc_clock();
  if (!is_last && now - since < REVIEW_TIME) return;
  for (int ring = 0; ring < RINGS; ring++) {
    double rate =
        since ? arrivals[ring] * 1e9 / (double)(now - since) : tasks->len * 1e9 / SAMPLE_PERIOD;
    shares[ring] = is_last ? 1 : MOST_SAMPLES_PER_SECOND / MAX(rate, MOST_SAMPLES_PER_SECOND);
    arrivals[ring] = 0;
  }
  is_starting = !since && !is_last;
  since = now;
}

/* Arrays are named from the initial thread's variables, so the others wait a little for its stack.
 */
static double share_of(const struct task *task, int ring) {
  const struct task *initial = tasks->pdata[0];
  if (task == initial) return MAX(shares[ring], initial->latest ? least_initial_share : 1);
  return initial->latest || !is_starting ? shares[ring] : 0;
}

bool thinning_take(struct task *task, int ring, uint64_t *words, size_t count,
                   struct perf_sample *sample, unsigned *skipped) {
  struct thinning *thinning = &task->thinning[ring];
  double share = share_of(task, ring);
  for (uint32_t type; thinning->credit + share < 1; thinning->credit += share) {
    if (!(type = perf_ring_take(task->rings[ring], words, 0))) return false;
    thinning->has_lost |= type != PERF_RECORD_SAMPLE;
    thinning->skipped++;
    arrivals[ring]++;
  }
  if (!perf_sample_take(task->rings[ring], words, count, sample)) return false;
  arrivals[ring]++;
  sample->follows_loss |= thinning->has_lost;
  *skipped = thinning->skipped;
  *thinning = (struct thinning){.credit = thinning->credit + share - 1};
  return true;
}

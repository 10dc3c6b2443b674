/* Ties the processor's counter to the system's clock. */
#include "maprt/team/clock.h"

enum {
  /* A reading that took longer was interrupted, so its two halves do not belong together. */
  PROMPT_TICKS = 2048,
  RATE_NANOSECONDS = 2000000,
  RATE_PRECISION = 1000,
  SLOWEST_TICK_NANOSECONDS = 16,
};

/* A rate is believed only if it repeats the one before, since the counter may have jumped. */
static void measure_rate(struct clock *clock, struct reading now) {
  uint64_t time = now.time - clock->base.time, ticks = now.ticks - clock->base.ticks;
  if (time < RATE_NANOSECONDS) return;
  bool is_sound = time >> RATE_BITS == 0 && time / SLOWEST_TICK_NANOSECONDS < ticks;
  uint64_t rate = is_sound ? (time << RATE_BITS) / ticks : 0;
  uint64_t change = rate > clock->rate ? rate - clock->rate : clock->rate - rate;
  clock->trusted_ticks = change < rate / RATE_PRECISION ? TRUSTED_TICKS : 0;
  clock->rate = rate;
  clock->base = now;
}

uint64_t clock_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t clock_consult_system(struct clock *clock) {
  uint64_t before = processor_ticks();
  uint64_t time = clock_now();
  uint64_t taken = processor_ticks() - before;
  struct reading now = {before + taken / 2, time};
  if (taken > PROMPT_TICKS) return now.time;
  measure_rate(clock, now);
  clock->latest = now;
  return now.time;
}

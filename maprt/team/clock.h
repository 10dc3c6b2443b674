/* The monotonic clock, for the start and end of waits that may last only nanoseconds. Between two
 * readings of the system's clock it follows the processor's counter, at a third of the cost. */
#ifndef PARLANCE_MAPRT_TEAM_CLOCK_H
#define PARLANCE_MAPRT_TEAM_CLOCK_H

#include "maprt/os/system.h"

/* The counter is trusted for about a tenth of a millisecond, which bounds the error on machines
 * where its rate changes, or where it differs between processors. */
enum { TRUSTED_TICKS = 1 << 18, RATE_BITS = 32 };

struct reading {
  uint64_t ticks;
  uint64_t time;
};

/* Each thread has its own. Zeroed, it is ready. */
struct clock {
  struct reading latest;
  uint64_t trusted_ticks; /* zero until the rate is known */
  uint64_t rate;          /* nanoseconds a tick, above RATE_BITS */
  uint64_t told;
  struct reading base; /* since which the next rate is taken */
};

/* The system's, by the C library's fast way. */
uint64_t clock_now(void);
uint64_t clock_consult_system(struct clock *clock);

/* It never goes back. A signal handler must not read the clock of the code that it interrupts. */
static FAST_PATH uint64_t clock_read(struct clock *clock) {
  uint64_t ticks = processor_ticks() - clock->latest.ticks;
  uint64_t time = LIKELY(ticks < clock->trusted_ticks)
                      ? clock->latest.time + (ticks * clock->rate >> RATE_BITS)
                      : clock_consult_system(clock);
  return clock->told = time > clock->told ? time : clock->told;
}

#endif

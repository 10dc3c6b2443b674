/* Work on one array for so much of the thread's own time, however busy the machine is. */
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* Reading its clock lets the kernel take a thread off its processor before the tick at which it
 * would be sampled, so that is done seldom. */
enum { LENGTH = 1 << 16, PASSES = 100 };

static long own_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#define WORK(array, milliseconds)                                                                  \
  for (long until = own_milliseconds() + (milliseconds); own_milliseconds() < until;)              \
    for (unsigned i = 0; i < PASSES * LENGTH; i++) (array)[i * 4099 % LENGTH] += 1

#define AWAIT(condition)                                                                           \
  while (!(condition)) usleep(1000)

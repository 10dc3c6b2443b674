// A worker's idling is shared among all that the master did meanwhile, not only what it did last.
// expect: array("first").wait_seconds > 0 and array("middle").wait_seconds > 0
// expect: array("last").wait_seconds > 0 and conserved
// A join is blamed on the thread's work, even if that ended with a barrier.
// expect: ask("wait_seconds of joined while launch") > 0.5 * ask("wait_seconds while launch")
#include <math.h>
#include <pthread.h>
#include <time.h>

enum { N = 10000 };
double first[N], middle[N], last[N], joined[N];

static double own_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

#define WORK_ON(array)                                                                             \
  for (double end = own_seconds() + 0.08; own_seconds() < end;)                                    \
    for (int i = 1; i < N; i++) (array)[i] = sqrt((array)[i - 1] + i)

static void *work_then_meet(void *barrier) {
  WORK_ON(joined);
  pthread_barrier_wait(barrier);
  return NULL;
}

__attribute__((noinline)) static void launch(void) {
  pthread_barrier_t barrier;
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, 1);
  pthread_create(&thread, NULL, work_then_meet, &barrier);
  pthread_join(thread, NULL);
}

int main(void) {
  launch();
#pragma omp parallel for
  for (int i = 0; i < N; i++) last[i] = i;
  WORK_ON(first);
  WORK_ON(middle);
#pragma omp parallel for
  for (int i = 0; i < N; i++) last[i] = i;
  WORK_ON(last);
  return 0;
}

// A library with threads of its own. One only sleeps, one works first, and one calls the program.
#include <poll.h>
#include <pthread.h>
#include <time.h>

static void *rest(void *unused) {
  poll(0, 0, -1);
  return unused;
}

static void *work(void *data) {
  volatile int *values = data;
  struct timespec used;
  for (unsigned at = 0; !clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) && used.tv_nsec < 50000000;)
    for (int i = 0; i < 100000; i++) at = (at * 1103515245 + 12345 + values[at]) % (1 << 22);
  values[0] = 1;
  return rest(0);
}

void pool_start(int *values) {
  pthread_t thread;
  pthread_create(&thread, 0, rest, 0);
  pthread_create(&thread, 0, work, values);
}

static void *call(void *routine) {
  ((void (*)(void))routine)();
  return 0;
}

void pool_call(void (*routine)(void)) {
  pthread_t thread;
  pthread_create(&thread, 0, call, (void *)routine);
}

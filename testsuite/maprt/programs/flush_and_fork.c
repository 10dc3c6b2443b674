/* Flushes all streams as another thread forks. Each has characters that only a macro has seen, and
 * one takes its time, so that the fork has to wait for the list of streams. */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static sem_t is_flushing;

static void *fork_once(void *unused) {
  sem_wait(&is_flushing);
  if (fork() == 0) _exit(0);
  return unused;
}

/* Each has its own code, which the runtime must add to its tables at the first sample there. */
#define SPIN()                                                                                     \
  for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)                                \
    for (volatile int i = 0; i < 100000; i++) continue

static __attribute__((noinline)) void spin_again(void) { SPIN(); }

static ssize_t write_slowly(void *cookie, const char *text, size_t size) {
  (void)cookie, (void)text;
  sem_post(&is_flushing);
  SPIN();
  spin_again();
  return (ssize_t)size;
}

int main(void) {
  pthread_t thread;
  sem_init(&is_flushing, 0, 0);
  pthread_create(&thread, NULL, fork_once, NULL);
  for (int i = 0; i < 100; i++) {
    char name[16];
    snprintf(name, sizeof name, "out-%d", i);
    FILE *stream = fopen(name, "w");
    for (int count = 0; count < 3; count++) putc_unlocked('x', stream);
  }
  fflush(NULL);
  fputc('x', fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_slowly}));
  fflush(NULL);
  return pthread_join(thread, NULL);
}

// A forked child adds its own work, and not its parent's again; so do POSIX threads.
// expect: moves("data"; 0; 4 * (100 + 50 + 10)) and runs("fill"; 5; 220)
// expect: moves("parts"; 0; 4 * 60)
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void fill(int *v, int n) {
  for (int i = 0; i < n; i++) v[i] = i; // @fill
}

static void *work(void *part) {
  fill(part, 30);
  pthread_exit(NULL);
}

int main(void) {
  int *data = malloc(400), *parts = malloc(240);
  fill(data, 100);
  if (fork() == 0) {
    fill(data, 50);
    _exit(0);
  }
  wait(NULL);
  fill(data, 10);
  pthread_t threads[2];
  for (int t = 0; t < 2; t++) pthread_create(&threads[t], NULL, work, parts + 30 * t);
  for (int t = 0; t < 2; t++) pthread_join(threads[t], NULL);
  return 0;
}

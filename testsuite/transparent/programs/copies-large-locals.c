// A local array that takes most of a stack is there only once, even without optimisation.
// flags: -O0 -pthread
#include <pthread.h>
#include <stdio.h>

enum { STACK = 1 << 20, LENGTH = STACK * 3 / 4 };

static int plain(int value) {
  char block[LENGTH];
  for (int i = 0; i < LENGTH; i++) block[i] = value;
  return block[value];
}

static int variadic(int value, ...) {
  char block[LENGTH];
  for (int i = 0; i < LENGTH; i++) block[i] = value;
  return block[value];
}

static int in_loop(int turns) {
  int sum = 0;
  for (int turn = 0; turn < turns; turn++) {
    char block[LENGTH];
    sum += snprintf(block, sizeof block, "%d", turn) + block[0];
  }
  return sum;
}

static void *run(void *unused) {
  printf("%d\n", plain(1) + variadic(2) + in_loop(3));
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK);
  return pthread_create(&thread, &attributes, run, NULL) || pthread_join(thread, NULL);
}

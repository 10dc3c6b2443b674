// What the loader allocates is no leak to LeakSanitizer, and a suppression still finds its function.
// flags: -fsanitize=address -pthread -O0
// only: gcc
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *__lsan_default_suppressions(void) { return "leak:lose_blocks"; }
const char *__lsan_default_options(void) { return "print_suppressions=0"; }

static void lose_blocks(void) {
  for (int i = 0; i < 3; i++) printf("%d\n", malloc(10) && strdup("lost"));
}

// This loads the unwinder.
static void *leave(void *result) { pthread_exit(result); }

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, leave, NULL);
  lose_blocks();
  return pthread_join(thread, NULL);
}

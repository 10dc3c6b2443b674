/* One thread makes more events than any small trace holds, before another makes its ten. */
#include <pthread.h>
#include <unistd.h>

static pthread_barrier_t flooded;

static void *trickle(void *none) {
  pthread_barrier_wait(&flooded);
  for (int i = 0; i < 10; i++)
    if (write(1, "ab", 2) != 2) break;
  return none;
}

int main(void) {
  pthread_t other;
  pthread_barrier_init(&flooded, NULL, 2);
  pthread_create(&other, NULL, trickle, NULL);
  for (int i = 0; i < 5000; i++)
    if (write(1, "a", 1) != 1) return 1;
  pthread_barrier_wait(&flooded);
  pthread_join(other, NULL);
}

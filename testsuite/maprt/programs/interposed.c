/* Calls what interposer.c counts, and writes 1000 bytes to a file. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
  static char data[1000];
  pthread_mutex_lock(&mutex);
  free(strdup("text"));
  printf("%g ", 2.5);
  if (pthread_rwlock_timedrdlock(&shared, &(struct timespec){0, -1}) != EINVAL) return 1;
  return write(open("data", O_CREAT | O_WRONLY, 0600), data, sizeof data) != sizeof data;
}

/* A lock passes the critical path from `first` to `second`, and `aside` is off it. */
#include "work.h"

#include <parlance.h>
#include <pthread.h>

double first[LENGTH], second[LENGTH], aside[LENGTH];
static pthread_mutex_t baton = PTHREAD_MUTEX_INITIALIZER;
static atomic_int is_held, is_sought, is_joining;

static void *lead(void *none) {
  pthread_mutex_lock(&baton);
  is_held = 1;
  AWAIT(is_sought && is_joining);
  WORK(first, 60);
  pthread_mutex_unlock(&baton);
  return none;
}

static void *follow(void *none) {
  AWAIT(is_held);
  is_sought = 1;
  pthread_mutex_lock(&baton);
  WORK(second, 60);
  pthread_mutex_unlock(&baton);
  return none;
}

int main(void) {
  pthread_t leader, follower;
  parlance_phase("relay \"<1>\"");
  pthread_create(&leader, NULL, lead, NULL);
  pthread_create(&follower, NULL, follow, NULL);
  WORK(aside, 40);
  is_joining = 1;
  pthread_join(follower, NULL);
  pthread_join(leader, NULL);
  return write(1, first, 4096) != 4096;
}

// What a generated program stands on.
#include "parts.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define CLEAR(a, size) memset(a, 0, size), TALLY(a, size, WRITES)

#define DEFINE(T)                                                                                  \
  T *shared_##T;                                                                                   \
  static T *kept_##T;                                                                              \
  static T *give_##T(void) { return kept_##T; }                                                    \
  static T near_sum_##T(const T *a, int n) {                                                       \
    T sum = 0;                                                                                     \
    for (int i = 0; i < n; i++) sum += R(a[i]);                                                    \
    return sum;                                                                                    \
  }
FOR_EACH_TYPE(DEFINE)

int named[LENGTH];
volatile double result;
volatile int zero;
static jmp_buf back;

static void *checked(size_t size) {
  void *memory = calloc(size, 1);
  if (!memory) abort();
  return memory;
}

static pthread_t start(void *(*routine)(void *), void *state) {
  pthread_t thread;
  pthread_create(&thread, NULL, routine, state);
  return thread;
}

static int leave_at(int i, int last) {
  if (i == last) longjmp(back, 1);
  return i;
}

static void fail_at(int i, int last) {
  if (i == last) exit(3);
}

static void quit(int number) { exit(0); }

#ifdef __cplusplus
#include <algorithm>
#include <vector>

template <class T> struct Row {
  T *first, *last;
  T *begin() const { return first; }
  T *end() const { return last; }
};

template <class T> struct First {
  T value;
  explicit First(const T *a) : value(R(a[0])) {}
};

static int throw_at(int i, int last) {
  if (i == last) throw i;
  return i;
}
#endif

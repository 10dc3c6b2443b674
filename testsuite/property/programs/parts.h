// What the generated unit, probed.c and plain.c know of each other.
#include "tally.h"

#include <library.h>

#define DECLARE(T)                                                                                 \
  struct box_##T { T *data; int n; };                                                              \
  EXTERN T *shared_##T;                                                                            \
  EXTERN void probed_fill_##T(T *a, int n);                                                        \
  EXTERN void probed_box_##T(struct box_##T *box);                                                 \
  EXTERN void probed_relay_##T(struct box_##T *box);                                               \
  EXTERN void *probed_thread_##T(void *box);                                                       \
  EXTERN void *probed_consumer_##T(void *box);                                                     \
  EXTERN void plain_fill_##T(T *a, int n);                                                         \
  EXTERN void plain_box_##T(struct box_##T *box);                                                  \
  EXTERN void *plain_thread_##T(void *box);                                                        \
  EXTERN void plain_shared_##T(int n);                                                             \
  EXTERN void plain_pull_##T(T *(*give)(void), int n);                                             \
  EXTERN void plain_rows_##T(T **rows, int n);                                                     \
  EXTERN void plain_number_##T(unsigned long address, int n);
FOR_EACH_TYPE(DECLARE)

EXTERN int named[LENGTH];
EXTERN void plain_named(int n);
EXTERN void wait_for_consumer(void);

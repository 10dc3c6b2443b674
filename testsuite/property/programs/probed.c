// A second unit with probes. With -DRELAY it is a third, which calls plain code.
#include "parts.h"

#include <semaphore.h>

#ifdef RELAY
#define DEFINE(T) void probed_relay_##T(struct box_##T *box) { plain_fill_##T(box->data, box->n); }
#else
static sem_t consumed, never;

__attribute__((constructor)) static void prepare(void) { sem_init(&consumed, 0, 0), sem_init(&never, 0, 0); }

void wait_for_consumer(void) { sem_wait(&consumed); }

// The consumer is still inside its loop when the program ends.
#define DEFINE(T)                                                                                  \
  void probed_fill_##T(T *a, int n) { for (int i = 0; i < n; i++) W(a[i]) = 1; }                   \
  void probed_box_##T(struct box_##T *box) { for (int i = 0; i < box->n; i++) RW(box->data[i])++; } \
  void *probed_thread_##T(void *box) { return probed_box_##T(box), NULL; }                         \
  void *probed_consumer_##T(void *state) {                                                         \
    struct box_##T box = *(struct box_##T *)state;                                                 \
    T *a = box.data;                                                                               \
    for (int i = 0;; i++) {                                                                        \
      W(a[i]) = 1;                                                                                 \
      if (i == box.n) sem_post(&consumed), sem_wait(&never);                                       \
    }                                                                                              \
  }
#endif
FOR_EACH_TYPE(DEFINE)

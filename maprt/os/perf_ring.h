/* The ring in which the kernel logs one thread's samples of one of perf's events. It needs no
 * descriptor, and neither a child nor an exec inherits it. */
#ifndef PARLANCE_MAPRT_OS_PERF_RING_H
#define PARLANCE_MAPRT_OS_PERF_RING_H

#include "maprt/os/system.h"

#include <linux/perf_event.h>

struct ring_request {
  struct perf_event_attr *event;
  int tid;      /* zero for the calling thread */
  size_t bytes; /* a power of two */
  int signal;   /* that the thread is to get after each `wakeup_events` samples; or zero */
};

/* No ring opens before this. */
void perf_rings_allow(void);
/* Null on failure, and `*error` is then the errno. */
struct perf_event_mmap_page *perf_ring_open(struct ring_request request, int *error);
void perf_ring_close(struct perf_event_mmap_page *ring);
/* Moves the oldest entry, with its header, to as many of `words` as it needs and they have. Returns
 * its type, or zero if the ring is empty. */
uint32_t perf_ring_take(struct perf_event_mmap_page *ring, uint64_t *words, size_t count);

#endif

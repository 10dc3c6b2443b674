/* The kernel's log of one thread's page faults, by perf's software event. */
#ifndef PARLANCE_MAPRT_MEMORY_FAULT_RING_H
#define PARLANCE_MAPRT_MEMORY_FAULT_RING_H

#include "maprt/os/perf_ring.h"

/* One fault; or, where `lost` is set, that many for which the ring had no room. */
struct fault {
  uintptr_t instruction;
  uintptr_t address;
  uint64_t lost;
};

/* Logs one in `period` of the calling thread's faults, and sends it `signal` for each unless that
 * is zero. Null where perf is denied. */
struct perf_event_mmap_page *fault_ring_open(uint64_t period, int signal);
/* Returns false if the ring is empty. */
bool fault_ring_take(struct perf_event_mmap_page *ring, struct fault *fault);

#endif

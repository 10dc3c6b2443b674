/* The kernel's log of one thread's page faults, by perf's software event. It needs no descriptor,
 * and neither a child nor an exec inherits it. */
#ifndef PARLANCE_MAPRT_MEMORY_FAULT_RING_H
#define PARLANCE_MAPRT_MEMORY_FAULT_RING_H

#include "maprt/os/system.h"

struct perf_event_mmap_page;

/* One fault; or, where `lost` is set, that many for which the ring had no room. */
struct fault {
  uintptr_t instruction;
  uintptr_t address;
  uint64_t lost;
};

/* No ring opens before this. */
void fault_rings_allow(void);
/* Logs one in `period` of the calling thread's faults. Null where perf is denied. */
struct perf_event_mmap_page *fault_ring_open(uint64_t period);
void fault_ring_close(struct perf_event_mmap_page *ring);
/* Returns false if the ring is empty. */
bool fault_ring_take(struct perf_event_mmap_page *ring, struct fault *fault);

#endif

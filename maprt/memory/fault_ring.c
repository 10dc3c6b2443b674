/* Asks perf for the instruction and the address of each fault. */
#include "maprt/memory/fault_ring.h"

#include <errno.h>

/* Room for the faults between two samples: 5461 of them. */
enum { RING_BYTES = 128 << 10 };

static bool is_denied;

struct perf_event_mmap_page *fault_ring_open(uint64_t period, int signal) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = PERF_ATTR_SIZE_VER0,
                                  .config = PERF_COUNT_SW_PAGE_FAULTS,
                                  .sample_period = period,
                                  .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1};
  if (LOAD(is_denied)) return NULL;
  int error;
  struct perf_event_mmap_page *ring =
      perf_ring_open((struct ring_request){&event, 0, RING_BYTES, signal}, &error);
  if (error && error != EMFILE && error != ENOMEM) STORE(is_denied, true);
  return ring;
}

bool fault_ring_take(struct perf_event_mmap_page *ring, struct fault *fault) {
  uint64_t words[3] = {0};
  for (uint32_t type; (type = perf_ring_take(ring, words, 3));) {
    if (type == PERF_RECORD_SAMPLE)
      *fault = (struct fault){words[1], words[2], 0};
    else if (type == PERF_RECORD_LOST)
      *fault = (struct fault){.lost = words[2]};
    else
      continue;
    return true;
  }
  return false;
}

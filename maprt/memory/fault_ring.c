/* Opens and reads perf's ring buffer. */
#include "maprt/memory/fault_ring.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/prctl.h>

/* Room for the faults between two samples: 5461 of them. */
enum { DATA_BYTES = 128 << 10, RING_BYTES = SYSTEM_PAGE + DATA_BYTES };

static bool allowed;
/* In a page that the kernel zeroes in a child, even one that was forked behind our back. */
static bool *rings_are_mapped;

void fault_rings_allow(void) {
  rings_are_mapped = system_reserve(SYSTEM_PAGE);
  allowed = rings_are_mapped &&
            system_call(SYS_madvise, (long)rings_are_mapped, SYSTEM_PAGE, MADV_WIPEONFORK, 0) == 0;
}

static long open_event(uint64_t period) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = PERF_ATTR_SIZE_VER0,
                                  .config = PERF_COUNT_SW_PAGE_FAULTS,
                                  .sample_period = period,
                                  .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1};
  /* A filter on system calls may answer this one by killing the program. */
  if (system_call(SYS_prctl, PR_GET_SECCOMP, 0, 0, 0) > 0) return -EPERM;
  return system_call6(SYS_perf_event_open, (long)&event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC, 0);
}

struct perf_event_mmap_page *fault_ring_open(uint64_t period) {
  if (!LOAD(allowed)) return NULL;
  long descriptor = open_event(period);
  if (descriptor < 0) {
    if (descriptor != -EMFILE) STORE(allowed, false);
    return NULL;
  }
  long ring = system_map(0, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor);
  system_close(descriptor);
  if (ring < 0) return NULL;
  STORE(*rings_are_mapped, true);
  return (struct perf_event_mmap_page *)ring;
}

void fault_ring_close(struct perf_event_mmap_page *ring) {
  if (LOAD(*rings_are_mapped)) system_release(ring, RING_BYTES);
}

static uint64_t word_at(const struct perf_event_mmap_page *ring, uint64_t position) {
  return *(const uint64_t *)((const char *)ring + SYSTEM_PAGE + position % DATA_BYTES);
}

bool fault_ring_take(struct perf_event_mmap_page *ring, struct fault *fault) {
  while (LOAD(*rings_are_mapped) && ring->data_tail != LOAD(ring->data_head)) {
    uint64_t at = ring->data_tail;
    union {
      uint64_t word;
      struct perf_event_header header;
    } entry = {word_at(ring, at)};
    uint64_t first = word_at(ring, at + sizeof at), second = word_at(ring, at + 2 * sizeof at);
    STORE(ring->data_tail, entry.header.size ? at + entry.header.size : ring->data_head);
    if (entry.header.type == PERF_RECORD_SAMPLE)
      *fault = (struct fault){first, second, 0};
    else if (entry.header.type == PERF_RECORD_LOST)
      *fault = (struct fault){.lost = second};
    else
      continue;
    return true;
  }
  return false;
}

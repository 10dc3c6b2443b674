/* Opens and reads perf's ring buffer. */
#include "maprt/os/perf_ring.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>

static bool allowed;
/* In a page that the kernel zeroes in a child, even one that was forked behind our back. */
static bool *rings_are_mapped;

void perf_rings_allow(void) {
  rings_are_mapped = system_reserve(SYSTEM_PAGE);
  allowed = rings_are_mapped &&
            system_call(SYS_madvise, (long)rings_are_mapped, SYSTEM_PAGE, MADV_WIPEONFORK, 0) == 0;
}

static void ask_for_signal(long descriptor, int signal) {
  struct f_owner_ex owner = {F_OWNER_TID, (pid_t)system_call(SYS_gettid, 0, 0, 0, 0)};
  if (system_call(SYS_fcntl, descriptor, F_SETSIG, signal, 0) == 0 &&
      system_call(SYS_fcntl, descriptor, F_SETOWN_EX, (long)&owner, 0) == 0)
    system_call(SYS_fcntl, descriptor, F_SETFL, O_ASYNC, 0);
}

static long open_ring(struct ring_request request) {
  /* A filter on system calls may answer this one by killing the program. */
  if (!LOAD(allowed) || (!request.tid && system_call(SYS_prctl, PR_GET_SECCOMP, 0, 0, 0) > 0))
    return -EPERM;
  long descriptor = system_call6(SYS_perf_event_open, (long)request.event, request.tid, -1, -1,
                                 PERF_FLAG_FD_CLOEXEC, 0);
  if (descriptor < 0) return descriptor;
  long ring =
      system_map(0, SYSTEM_PAGE + request.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor);
  if (ring >= 0 && request.signal) ask_for_signal(descriptor, request.signal);
  system_close(descriptor);
  /* The limit on locked memory gives the same error as a ban on perf does. */
  return ring < 0 ? -ENOMEM : ring;
}

struct perf_event_mmap_page *perf_ring_open(struct ring_request request, int *error) {
  long ring = open_ring(request);
  *error = ring < 0 ? (int)-ring : 0;
  if (ring < 0) return NULL;
  STORE(*rings_are_mapped, true);
  return (struct perf_event_mmap_page *)ring;
}

void perf_ring_close(struct perf_event_mmap_page *ring) {
  if (ring && LOAD(*rings_are_mapped)) system_release(ring, SYSTEM_PAGE + ring->data_size);
}

uint32_t perf_ring_take(struct perf_event_mmap_page *ring, uint64_t *words, size_t count) {
  if (!LOAD(*rings_are_mapped) || ring->data_tail == LOAD(ring->data_head)) return 0;
  const uint64_t *data = (const uint64_t *)((const char *)ring + SYSTEM_PAGE);
  uint64_t at = ring->data_tail, first = at / sizeof at, mask = ring->data_size / sizeof at - 1;
  union {
    uint64_t word;
    struct perf_event_header header;
  } entry = {data[first & mask]};
  for (size_t i = 0; i < lesser(count, entry.header.size / sizeof at); i++)
    words[i] = data[(first + i) & mask];
  STORE(ring->data_tail, entry.header.size ? at + entry.header.size : ring->data_head);
  return entry.header.type;
}

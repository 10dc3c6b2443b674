/* The time that a thread of this process spends in the kernel, under `--kernel`. The caller has
 * entered the runtime. */
#ifndef PARLANCE_MAPRT_PERF_KERNEL_SAMPLES_H
#define PARLANCE_MAPRT_PERF_KERNEL_SAMPLES_H

#include "maprt/perf/perf_records.h"

/* What a thread has of perf's, beside its log of page faults. */
struct perf_state {
  struct perf_event_mmap_page *kernel_ring, *counter_rings[SEGMENT_MOST_COUNTERS];
  uint64_t counts[SEGMENT_MOST_COUNTERS]; /* at the latest sample of each */
  struct kernel_memory *memory;
  unsigned held; /* samples of the call that is under way */
};

THREAD_STATE(struct perf_state, perf)

void kernel_samples_start(struct thread *thread);
void kernel_samples_stop(struct thread *thread);

/* For a sample of the timer's that finds the thread just back from the kernel. */
void kernel_samples_add(struct thread *thread, struct sample_place place, uint64_t time);
/* The same in a timed call, whose array and file are known only once it has ended. */
void kernel_samples_hold(struct thread *thread, uintptr_t instruction, uint32_t node,
                         uint64_t time);
/* Takes all but the instruction and the node from `place`. */
void kernel_samples_release(struct thread *thread, struct sample_place place);

#endif

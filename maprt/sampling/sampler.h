/* Samples each thread on its own CPU time, which interrupts no blocking call. */
#ifndef PARLANCE_MAPRT_SAMPLING_SAMPLER_H
#define PARLANCE_MAPRT_SAMPLING_SAMPLER_H

#include "maprt/thread/thread.h"

#include <signal.h>

/* What a thread keeps from one sample to the next. */
struct sampler {
  /* The clocks and the counts of voluntary context switches and of major faults at the latest
   * sample. */
  uint64_t sampled_cpu_time;
  uint64_t sampled_time;
  long sleeps, major_faults;
  uint64_t
      paging_time; /* spent asleep in faults that read a disk; it is for the next sample in one */
  /* Left by the last thread that had this state. Threads shorter than a tick get few samples, and
   * those must stand for them all. */
  uint64_t unsampled_time;
  struct segment_record *overhead_record; /* for samples that interrupt the runtime */
  uint64_t sample_cost;                   /* of the latest, which is in the time of the next */
  int timer;
  bool has_timer;
  stack_t displaced_stack; /* what the program takes for its signal stack while ours is in place */
};

THREAD_STATE(struct sampler, sampler)

void sampler_begin(void);
/* Both are for the calling thread. */
void sampler_start(struct thread *thread);
void sampler_stop(struct thread *thread);
/* For any thread. */
void sampler_silence(const struct thread *thread);

#endif

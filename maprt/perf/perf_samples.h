/* Samples that the kernel takes by itself, with the program's registers and the top of its stack.
 */
#ifndef PARLANCE_MAPRT_PERF_PERF_SAMPLES_H
#define PARLANCE_MAPRT_PERF_PERF_SAMPLES_H

#include "maprt/os/perf_ring.h"

/* What a sample takes beside its stack, at most. */
enum { PERF_SAMPLE_WORDS = 256 };

/* It points into the words that it was taken to. */
struct perf_sample {
  uint64_t time;
  uint64_t count;    /* of the event so far */
  uintptr_t address; /* of its data; zero if it has none */
  bool is_in_kernel;
  bool follows_loss;            /* the ring had no room for some before it */
  const uint64_t *kernel_stack; /* innermost first */
  size_t kernel_depth;
  ucontext_t machine;
  const char *stack; /* from the stack pointer up */
  size_t stack_size;
};

/* One of perf's software events in the program's own code, to which the caller gives a rate. */
struct perf_event_attr perf_event_to_sample(uint64_t config, uint32_t stack_bytes);
/* Has it sampled in the kernel too, with the kernel's stack if that is wanted. */
void perf_event_include_kernel(struct perf_event_attr *event, bool wants_stack);

/* `words` has room for PERF_SAMPLE_WORDS and the stack. False if the ring is empty. */
bool perf_sample_take(struct perf_event_mmap_page *ring, uint64_t *words, size_t count,
                      struct perf_sample *sample);

#endif

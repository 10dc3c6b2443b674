/* The very addresses at which a thread was held up, which show the cache lines that threads share.
 */
#ifndef PARLANCE_MAPRT_SAMPLES_STALL_ADDRESSES_H
#define PARLANCE_MAPRT_SAMPLES_STALL_ADDRESSES_H

#include "maprt/thread/thread.h"

struct stall {
  uintptr_t address;
  uintptr_t block; /* where its block begins; zero if unknown */
  enum stall_access access;
};

/* `sample` is the RECORD_SAMPLE of one sample. */
void stall_addresses_note(struct thread *thread, const struct segment_record *sample,
                          struct stall stall);

#endif

/* Records a sample of the program's time, whether the runtime or the attacher has taken it. */
#ifndef PARLANCE_MAPRT_SAMPLES_SAMPLE_RECORDS_H
#define PARLANCE_MAPRT_SAMPLES_SAMPLE_RECORDS_H

#include "maprt/shadow/shadow.h"
#include "maprt/thread/thread.h"

struct finding {
  enum sample_kind kind;
  uintptr_t address; /* zero if it was not waiting for memory */
  struct extent array;
  enum stall_access access;
};

void sample_records_add(struct thread *thread, struct segment_record sample, struct finding found,
                        uint64_t now);

#endif

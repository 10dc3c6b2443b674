/* Heat maps: what each thread was seen to do in each bin of an array. */
#ifndef PARLANCE_MAPRT_MEMORY_HEAT_MAPS_H
#define PARLANCE_MAPRT_MEMORY_HEAT_MAPS_H

#include "maprt/shadow/shadow.h"
#include "maprt/thread/thread.h"

struct heat_sample {
  enum heat_use use;
  uint16_t flags;
  uint64_t count, weight;
};

/* Does nothing unless the address is within the array's known bounds. */
void heat_note(struct thread *thread, struct extent array, uintptr_t address,
               struct heat_sample sample);

/* A run of accesses, seen once for so many `repeats`. */
struct sweep {
  uintptr_t last;
  int64_t stride; /* zero if unknown */
  uint64_t accesses;
  uint64_t repeats;
  uint64_t earlier; /* sweeps by the same code */
};

void heat_note_sweep(struct thread *thread, struct extent array, struct sweep sweep,
                     enum heat_use use);

#endif

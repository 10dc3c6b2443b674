/* Finds the arrays that a buffer lies in. A derived type may start far from the buffer's address,
 * which may even be MPI_BOTTOM, and may join several arrays. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_SPREAD_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_SPREAD_H

#include "maprt/adaptors/mpi/abi.h"
#include "maprt/adaptors/mpi/timing.h"

struct buffer {
  const void *address;
  MPI_Count count;
  MPI_Datatype type;
};

static inline void spread_clear(struct spread *spread) { spread->count = spread->total_weight = 0; }
/* The weights are bytes. */
void spread_add(struct spread *spread, struct buffer buffer) PER_ABI(spread_add);
/* Sets the message's bytes and arrays. */
void spread_give(struct spread *spread, struct message *message) PER_ABI(spread_give);

#endif

/* Communicators and windows: their names, and their members as ranks of the job. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_NOUNS_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_NOUNS_H

#include "maprt/adaptors/mpi/abi.h"
#include "maprt/adaptors/mpi/handles.h"

/* The handle must be valid. */
struct channel channel_of_communicator(MPI_Comm comm) PER_ABI(channel_of_communicator);
struct channel channel_of_window(MPI_Win window) PER_ABI(channel_of_window);

/* In the order of a neighbour collective's parts: the sources, then the destinations. Any may be
 * MPI_PROC_NULL. The caller frees `ranks`. */
struct neighbours {
  int sources, destinations;
  int *ranks;
};

struct neighbours neighbours_of(MPI_Comm comm, int rank) PER_ABI(neighbours_of);

/* One more than the member's rank in the job, or zero if it has none. */
static inline uint32_t channel_peer(const struct channel *channel, int rank) {
  if (rank < 0 || rank >= channel->size || !channel->job_ranks) return 0;
  return channel->job_ranks[rank] < 0 ? 0 : (uint32_t)channel->job_ranks[rank] + 1;
}

#endif

/* What is known of each live MPI handle. Any thread may ask. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_HANDLES_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_HANDLES_H

#include "maprt/adaptors/mpi/timing.h"

/* A communicator, a window or a file. */
struct channel {
  uint32_t name;
  uint32_t context; /* of a window's memory */
  int rank;         /* ours in it; negative in an intercommunicator */
  int local_size;
  int size;             /* of the group that its messages go to */
  const int *job_ranks; /* of that group; lives for ever */
};

struct request {
  struct message messages[2];
  int message_count;
  uint32_t node;
  uint32_t serial; /* since a handle is used again as soon as it is free */
  bool is_persistent;
  bool is_active;
  struct channel channel;
};

enum handle_kind {
  HANDLE_COMMUNICATOR,
  HANDLE_WINDOW,
  HANDLE_FILE,
  HANDLE_MESSAGE,
  HANDLE_MEMORY, /* its address stands for a handle */
  HANDLE_WINDOW_MEMORY,
  HANDLE_REQUEST
};

bool handles_get_channel(enum handle_kind kind, uintptr_t handle, struct channel *channel);
void handles_put_channel(enum handle_kind kind, uintptr_t handle, const struct channel *channel);
/* Of any kind but a request. */
void handles_drop(enum handle_kind kind, uintptr_t handle);

bool handles_get_request(uintptr_t handle, struct request *request);
void handles_put_request(uintptr_t handle, const struct request *request);
/* Does nothing if the handle has become another request's. */
void handles_drop_request(uintptr_t handle, uint32_t serial);

/* What MPI has allocated for the program. */
struct memory;
/* Null if none is known. */
struct memory *handles_get_memory(enum handle_kind kind, uintptr_t handle);
void handles_put_memory(enum handle_kind kind, uintptr_t handle, struct memory *memory);

/* A lasting copy, shared by all that are equal. Null if there is no room. */
const void *handles_intern(const void *data, size_t size);

#endif

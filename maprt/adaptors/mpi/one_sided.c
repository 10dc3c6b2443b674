/* Wraps the calls on windows. Bytes are counted at the origin, since the target makes no call. A
 * wait in a synchronisation goes to the array that the window exposes. */
#include "maprt/adaptors/mpi/operation.h"

static void add_access(struct operation *operation, enum transfer_kind kind, struct buffer buffer,
                       int rank, MPI_Win window) {
  operation->work.channel = channel_of_window(window);
  operation->wait_kind = kind == TRANSFER_SEND ? WAIT_LATE_RECEIVER : WAIT_LATE_SENDER;
  if (rank != MPI_PROC_NULL) operation_add(operation, kind, buffer, rank);
}

static void add_update(struct operation *operation, struct buffer out, MPI_Op op, struct buffer in,
                       int rank, MPI_Win window) {
  if (op != MPI_NO_OP) add_access(operation, TRANSFER_SEND, out, rank, window);
  add_access(operation, TRANSFER_RECEIVE, in, rank, window);
}

#define ORIGIN void *address, count_type count, MPI_Datatype type
#define TARGET int rank, MPI_Aint at, count_type target_count, MPI_Datatype target_type
#define AT_TARGET rank, at, target_count, target_type
#define BUFFER ((struct buffer){address, count, type})
#define ACCESS(name, immediate, ...) BLOCKING(name, __VA_ARGS__) IMMEDIATE(immediate, __VA_ARGS__)

ACCESS(Put, Rput, (const ORIGIN, TARGET, MPI_Win window), (address, count, type, AT_TARGET, window),
       add_access(operation, TRANSFER_SEND, BUFFER, rank, window))
ACCESS(Get, Rget, (ORIGIN, TARGET, MPI_Win window), (address, count, type, AT_TARGET, window),
       add_access(operation, TRANSFER_RECEIVE, BUFFER, rank, window))
ACCESS(Accumulate, Raccumulate, (const ORIGIN, TARGET, MPI_Op op, MPI_Win window),
       (address, count, type, AT_TARGET, op, window),
       add_access(operation, TRANSFER_SEND, BUFFER, rank, window))
ACCESS(Get_accumulate, Rget_accumulate,
       (const ORIGIN, void *in, count_type in_count, MPI_Datatype in_type, TARGET, MPI_Op op,
        MPI_Win window),
       (address, count, type, in, in_count, in_type, AT_TARGET, op, window),
       add_update(operation, BUFFER, op, (struct buffer){in, in_count, in_type}, rank, window))
MAKING(Win_create,
       (void *base, MPI_Aint size, offset_type unit, MPI_Info info, MPI_Comm comm, MPI_Win *made),
       (base, size, unit, info, comm, made))

#ifndef LARGE_COUNTS
BLOCKING(Fetch_and_op,
         (const void *out, void *in, MPI_Datatype type, int rank, MPI_Aint at, MPI_Op op,
          MPI_Win window),
         (out, in, type, rank, at, op, window),
         add_update(operation, (struct buffer){out, 1, type}, op, (struct buffer){in, 1, type},
                    rank, window))
BLOCKING(Compare_and_swap,
         (const void *out, const void *expected, void *in, MPI_Datatype type, int rank, MPI_Aint at,
          MPI_Win window),
         (out, expected, in, type, rank, at, window),
         add_update(operation, (struct buffer){out, 1, type}, MPI_REPLACE,
                    (struct buffer){in, 1, type}, rank, window))

static void synchronise(struct operation *operation, enum wait_kind kind, MPI_Win window) {
  operation->work.channel = channel_of_window(window);
  operation->wait_kind = kind;
}

#define SYNCHRONISING(name, kind, parameters, arguments)                                           \
  BLOCKING(name, parameters, arguments, synchronise(operation, kind, window))

SYNCHRONISING(Win_fence, WAIT_COLLECTIVE, (int mode, MPI_Win window), (mode, window))
SYNCHRONISING(Win_post, WAIT_LATE_SENDER, (MPI_Group group, int mode, MPI_Win window),
              (group, mode, window))
SYNCHRONISING(Win_wait, WAIT_LATE_SENDER, (MPI_Win window), (window))
SYNCHRONISING(Win_test, WAIT_LATE_SENDER, (MPI_Win window, int *flag), (window, flag))
SYNCHRONISING(Win_start, WAIT_LATE_RECEIVER, (MPI_Group group, int mode, MPI_Win window),
              (group, mode, window))
SYNCHRONISING(Win_complete, WAIT_LATE_RECEIVER, (MPI_Win window), (window))
SYNCHRONISING(Win_lock, WAIT_LATE_RECEIVER, (int type, int rank, int mode, MPI_Win window),
              (type, rank, mode, window))
SYNCHRONISING(Win_unlock, WAIT_LATE_RECEIVER, (int rank, MPI_Win window), (rank, window))
SYNCHRONISING(Win_lock_all, WAIT_LATE_RECEIVER, (int mode, MPI_Win window), (mode, window))
SYNCHRONISING(Win_unlock_all, WAIT_LATE_RECEIVER, (MPI_Win window), (window))
SYNCHRONISING(Win_flush, WAIT_LATE_RECEIVER, (int rank, MPI_Win window), (rank, window))
SYNCHRONISING(Win_flush_all, WAIT_LATE_RECEIVER, (MPI_Win window), (window))
SYNCHRONISING(Win_flush_local, WAIT_LATE_RECEIVER, (int rank, MPI_Win window), (rank, window))
SYNCHRONISING(Win_flush_local_all, WAIT_LATE_RECEIVER, (MPI_Win window), (window))
#endif

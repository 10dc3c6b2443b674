/* Wraps sends, receives and probes. */
#include "maprt/adaptors/mpi/operation.h"

static void add_send(struct operation *operation, struct buffer buffer, int rank, MPI_Comm comm) {
  operation->work.channel = channel_of_communicator(comm);
  operation->wait_kind = WAIT_LATE_RECEIVER;
  if (rank != MPI_PROC_NULL) operation_add(operation, TRANSFER_SEND, buffer, rank);
}

static void add_receive(struct operation *operation, struct buffer buffer, int rank,
                        struct channel channel) {
  operation->work.channel = channel;
  operation->wait_kind = WAIT_LATE_SENDER;
  if (rank != MPI_PROC_NULL)
    operation_add(operation, TRANSFER_RECEIVE, buffer, rank)->awaits_status = true;
}

#define BUFFER ((struct buffer){address, count, type})
#define ENVELOPE count_type count, MPI_Datatype type, int rank, int tag, MPI_Comm comm
#define ARGUMENTS (address, count, type, rank, tag, comm)

#define SEND(FORM, name)                                                                           \
  FORM(name, (const void *address, ENVELOPE), ARGUMENTS, add_send(operation, BUFFER, rank, comm))
#define SENDS(name, immediate)                                                                     \
  SEND(BLOCKING, name) SEND(IMMEDIATE, immediate) SEND(PERSISTENT, name##_init)

SENDS(Send, Isend)
SENDS(Bsend, Ibsend)
SENDS(Ssend, Issend)
SENDS(Rsend, Irsend)

#define RECEIVE(FORM, name)                                                                        \
  FORM(name, (void *address, ENVELOPE), ARGUMENTS,                                                 \
       add_receive(operation, BUFFER, rank, channel_of_communicator(comm)))

/* What is done while the message is still on its way delays nobody. */
static bool foresee_receive(struct operation *operation, struct buffer buffer, int rank,
                            MPI_Comm comm) {
  struct channel channel;
  if (!operation_knows_type(buffer.type) ||
      !handles_get_channel(HANDLE_COMMUNICATOR, (uintptr_t)comm, &channel))
    return false;
  add_receive(operation, buffer, rank, channel);
  return true;
}

PREPARED(Recv, (void *address, ENVELOPE, MPI_Status *status), (UNWRAP ARGUMENTS, status),
         bool is_described = foresee_receive(operation, BUFFER, rank, comm);
         NEED_STATUS, operation->status = status;
         if (!is_described) add_receive(operation, BUFFER, rank, channel_of_communicator(comm)))
RECEIVE(IMMEDIATE, Irecv)
RECEIVE(PERSISTENT, Recv_init)

#define EXCHANGES(FORM, name, ...)                                                                 \
  FORM(name,                                                                                       \
       (const void *out, count_type out_count, MPI_Datatype out_type, int to, int out_tag,         \
        void *address, ENVELOPE),                                                                  \
       (out, out_count, out_type, to, out_tag, address, count, type, rank, tag, comm),             \
       add_send(operation, (struct buffer){out, out_count, out_type}, to, comm);                   \
       add_receive(operation, BUFFER, rank, operation->work.channel); __VA_ARGS__)                 \
  FORM(name##_replace,                                                                             \
       (void *address, count_type count, MPI_Datatype type, int to, int out_tag, int rank,         \
        int tag, MPI_Comm comm),                                                                   \
       (address, count, type, to, out_tag, rank, tag, comm),                                       \
       add_send(operation, BUFFER, to, comm);                                                      \
       add_receive(operation, BUFFER, rank, operation->work.channel); __VA_ARGS__)

EXCHANGES(WITH_STATUS, Sendrecv, )

#if MPI_VERSION >= 4
/* The receive counts as it was posted. */
static void ignore_status(struct operation *operation) {
  for (int i = 0; i < operation->work.message_count; i++)
    operation->work.messages[i].awaits_status = false;
}

/* MPICH leaves the status of these unset. */
EXCHANGES(IMMEDIATE, Isendrecv, ignore_status(operation))
#endif

/* Returns the rank to receive from. */
static int take_match(struct operation *operation, const MPI_Message *match) {
  if (!match || !handles_get_channel(HANDLE_MESSAGE, (uintptr_t)*match, &operation->work.channel))
    return MPI_PROC_NULL;
  handles_drop(HANDLE_MESSAGE, (uintptr_t)*match);
  return MPI_ANY_SOURCE;
}

PREPARED(Mrecv,
         (void *address, count_type count, MPI_Datatype type, MPI_Message *match,
          MPI_Status *status),
         (address, count, type, match, status), int rank = take_match(operation, match);
         NEED_STATUS, operation->status = status;
         add_receive(operation, BUFFER, rank, operation->work.channel))
PREPARED(Imrecv,
         (void *address, count_type count, MPI_Datatype type, MPI_Message *match,
          MPI_Request *request),
         (address, count, type, match, request), int rank = take_match(operation, match),
         operation->request = request;
         add_receive(operation, BUFFER, rank, operation->work.channel))

#ifndef LARGE_COUNTS
/* `match` is null unless the probe has claimed a message. */
static void probe(struct operation *operation, MPI_Comm comm, const MPI_Message *match) {
  struct channel channel = channel_of_communicator(comm);
  uint32_t node = operation->call.node;
  timing_hold_probe(channel.name, (struct time_spent){node, node, operation->time});
  operation->time = 0;
  if (match && *match != MPI_MESSAGE_NO_PROC)
    handles_put_channel(HANDLE_MESSAGE, (uintptr_t)*match, &channel);
}

BLOCKING(Probe, (int rank, int tag, MPI_Comm comm, MPI_Status *status), (rank, tag, comm, status),
         probe(operation, comm, NULL))
BLOCKING(Iprobe, (int rank, int tag, MPI_Comm comm, int *flag, MPI_Status *status),
         (rank, tag, comm, flag, status), probe(operation, comm, NULL))
BLOCKING(Mprobe, (int rank, int tag, MPI_Comm comm, MPI_Message *match, MPI_Status *status),
         (rank, tag, comm, match, status), probe(operation, comm, match))
BLOCKING(Improbe,
         (int rank, int tag, MPI_Comm comm, int *flag, MPI_Message *match, MPI_Status *status),
         (rank, tag, comm, flag, match, status), probe(operation, comm, *flag ? match : NULL))

#if MPI_VERSION >= 4
#define PARTITIONED(name, Address, ...)                                                            \
  PERSISTENT(name,                                                                                 \
             (Address address, int parts, MPI_Count count, MPI_Datatype type, int rank, int tag,   \
              MPI_Comm comm, MPI_Info info),                                                       \
             (address, parts, count, type, rank, tag, comm, info), count *= parts;                 \
             __VA_ARGS__)

PARTITIONED(Psend_init, const void *, add_send(operation, BUFFER, rank, comm))
/* Both sides must have the same size. */
PARTITIONED(Precv_init, void *, add_receive(operation, BUFFER, rank, channel_of_communicator(comm));
            ignore_status(operation))
#endif
#endif

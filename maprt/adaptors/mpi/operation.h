/* One MPI call, from its start to its records. A wrapper asks MPI about the call only once it has
 * succeeded, so that bad arguments are MPI's to report, and we never pass them on. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_OPERATION_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_OPERATION_H

#include "maprt/adaptors/mpi/nouns.h"
#include "maprt/adaptors/mpi/spread.h"

struct operation {
  struct call call;
  uint64_t time;
  enum wait_kind wait_kind;   /* of a call with no message */
  struct request work;        /* its messages and its channel */
  const MPI_Request *request; /* if the work goes on after the call */
  const MPI_Status *status;
};

/* Returns false if the call is not to be measured. Otherwise the next two must follow. */
bool operation_begin(struct operation *operation) PER_ABI(operation_begin);
/* Returns whether the call is to be described. */
bool operation_return(struct operation *operation, int error) PER_ABI(operation_return);
void operation_end(struct operation *operation) PER_ABI(operation_end);

/* Adds a message on the operation's channel. `rank` is negative if there is no single one. */
struct message *operation_add(struct operation *operation, enum transfer_kind kind,
                              struct buffer buffer, int rank) PER_ABI(operation_add);

/* Whether a message of this type can be added without asking MPI, and so before the call. */
bool operation_knows_type(MPI_Datatype type) PER_ABI(operation_knows_type);

/* Counts those of the messages that are known at their start. */
void request_start(struct request *request) PER_ABI(request_start);
/* Counts the others. */
void request_finish(struct request *request, const MPI_Status *status) PER_ABI(request_finish);

/* Gives the segment its rank, once MPI has started. Returns whether it has. */
bool job_notice_start(void) PER_ABI(job_notice_start);

/* Defines a wrapper. `preparation` runs before a measured call. The rest describes a successful
 * one, to `operation`. */
#define PREPARED(name, parameters, arguments, preparation, ...)                                    \
  WRAPPER(name, UNWRAP parameters) {                                                               \
    __auto_type onward = ONWARD(name);                                                             \
    struct operation measured, *operation = &measured;                                             \
    if (!operation_begin(operation)) return onward arguments;                                      \
    preparation;                                                                                   \
    int error = onward arguments;                                                                  \
    if (operation_return(operation, error)) {                                                      \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    operation_end(operation);                                                                      \
    return error;                                                                                  \
  }

#define BLOCKING(name, parameters, arguments, ...)                                                 \
  PREPARED(name, parameters, arguments, , __VA_ARGS__)

#define NEED_STATUS                                                                                \
  MPI_Status own_status;                                                                           \
  if (status == MPI_STATUS_IGNORE) status = &own_status

/* These three add the last parameter themselves. */
#define WITH_STATUS(name, parameters, arguments, ...)                                              \
  PREPARED(name, (UNWRAP parameters, MPI_Status * status), (UNWRAP arguments, status),             \
           NEED_STATUS, operation->status = status;                                                \
           __VA_ARGS__)

#define IMMEDIATE(name, parameters, arguments, ...)                                                \
  BLOCKING(name, (UNWRAP parameters, MPI_Request * request), (UNWRAP arguments, request),          \
           operation->request = request;                                                           \
           __VA_ARGS__)

#define PERSISTENT(name, parameters, arguments, ...)                                               \
  IMMEDIATE(name, parameters, arguments, operation->work.is_persistent = true; __VA_ARGS__)

/* For a collective call that makes an object from the communicator `comm`. */
#define MAKING(name, parameters, arguments)                                                        \
  BLOCKING(name, parameters, arguments, operation->work.channel = channel_of_communicator(comm))

#endif

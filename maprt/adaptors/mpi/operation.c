/* Turns the description of a call into counts, times and requests. */
#include "maprt/adaptors/mpi/operation.h"

#include "maprt/adaptors/mpi/sections.h"
#include "maprt/trace/trace.h"

/* Clearing the messages too would delay every call, and they are written when they are added. */
static FAST_PATH void clear(struct operation *operation) {
  struct request *work = &operation->work;
  operation->wait_kind = WAIT_COLLECTIVE;
  operation->request = NULL;
  operation->status = NULL;
  work->message_count = 0;
  work->is_persistent = work->is_active = false;
  work->channel = (struct channel){0};
}

bool operation_begin(struct operation *operation) {
  if (local.place != OUTSIDE_LIBRARY || !job_notice_start()) return false;
  clear(operation);
  if (!call_begin(&operation->call)) return false;
  operation->work.node = operation->call.node;
  local.place = INSIDE_LIBRARY;
  return true;
}

bool operation_return(struct operation *operation, int error) {
  operation->time = call_end(&operation->call);
  if (error != MPI_SUCCESS) operation->work.message_count = 0;
  return error == MPI_SUCCESS;
}

/* Predefined types are never freed, so their sizes can be kept. They are known by their handles,
 * since asking about a derived type that has large counts is an error. */
static bool is_common(MPI_Datatype type) {
  return type == MPI_DOUBLE || type == MPI_FLOAT || type == MPI_INT || type == MPI_LONG ||
         type == MPI_BYTE || type == MPI_CHAR || type == MPI_UNSIGNED ||
         type == MPI_UNSIGNED_LONG || type == MPI_LONG_LONG || type == MPI_INT64_T ||
         type == MPI_UINT64_T || type == MPI_DOUBLE_PRECISION || type == MPI_REAL ||
         type == MPI_INTEGER;
}

static _Thread_local struct {
  MPI_Datatype type;
  MPI_Count size;
} latest;

bool operation_knows_type(MPI_Datatype type) { return latest.type == type && latest.size; }

static void measure(struct message *message, struct buffer buffer) {
  if (buffer.count <= 0 || LIKELY(operation_knows_type(buffer.type))) {
    message->bytes = buffer.count > 0 ? (uint64_t)latest.size * (uint64_t)buffer.count : 0;
    message->context = call_context(buffer.address);
    return;
  }
  struct spread spread;
  spread_clear(&spread);
  spread_add(&spread, buffer);
  spread_give(&spread, message);
  if (is_common(buffer.type))
    latest.type = buffer.type, latest.size = (MPI_Count)message->bytes / buffer.count;
}

struct message *operation_add(struct operation *operation, enum transfer_kind kind,
                              struct buffer buffer, int rank) {
  struct request *work = &operation->work;
  ASSERT(work->message_count < 2);
  struct message *message = &work->messages[work->message_count++];
  *message = (struct message){kind, operation->wait_kind, .object = work->channel.name,
                              .peer = channel_peer(&work->channel, rank)};
  buffer.address = sections_original(buffer.address);
  measure(message, buffer);
  return message;
}

void request_start(struct request *request) {
  request->is_active = true;
  for (int i = 0; i < request->message_count; i++)
    if (!request->messages[i].awaits_status) timing_count(&request->messages[i], request->node);
}

/* The type may have been freed by now. Both libraries keep a status's size in bytes, and
 * `Get_count` is the faster way to it where it fits. */
static uint64_t bytes_in(const MPI_Status *status, uint64_t most) {
  int count = MPI_UNDEFINED;
  PMPI(Get_count)(status, MPI_BYTE, &count);
  MPI_Count bytes = count;
  if (UNLIKELY(count == MPI_UNDEFINED)) PMPI(Get_elements_x)(status, MPI_BYTE, &bytes);
  return bytes >= 0 && (uint64_t)bytes < most ? (uint64_t)bytes : most;
}

static void read_status(const struct request *request, struct message *message,
                        const MPI_Status *status) {
  message->bytes = bytes_in(status, message->bytes);
  if (message->kind == TRANSFER_RECEIVE && !message->peer)
    message->peer = channel_peer(&request->channel, status->MPI_SOURCE);
}

static void finish_message(const struct request *request, struct message *message,
                           const MPI_Status *status) {
  int is_cancelled = 0;
  if (message->kind == TRANSFER_RECEIVE) PMPI(Test_cancelled)(status, &is_cancelled);
  if (is_cancelled) return;
  read_status(request, message, status);
  timing_count(message, request->node);
}

void request_finish(struct request *request, const MPI_Status *status) {
  for (int i = 0; i < request->message_count; i++)
    if (request->messages[i].awaits_status) finish_message(request, &request->messages[i], status);
}

static void record_work(struct operation *operation, struct time_spent spent) {
  struct request *work = &operation->work;
  /* What is received comes last, and is what the call waits for. */
  struct message *awaited = &work->messages[work->message_count - 1];
  if (awaited->kind == TRANSFER_RECEIVE) timing_release_probe(awaited->context);
  if (operation->request) {
    if (!work->is_persistent) request_start(work);
    timing_add_work(awaited, spent);
    return;
  }
  if (awaited != work->messages) timing_count(work->messages, work->node);
  if (awaited->awaits_status) read_status(work, awaited, operation->status);
  timing_add_completion(awaited, spent, true);
}

static SLOW_PATH void trace_operation(const struct operation *operation) {
  const struct request *work = &operation->work;
  bool is_collective =
      operation->wait_kind == WAIT_COLLECTIVE && work->channel.name && !operation->request;
  trace_mpi_call((struct segment_event){.mpi_call_kind =
                                            is_collective ? MPI_CALL_COLLECTIVE : MPI_CALL_MESSAGES,
                                        .node = work->node,
                                        .object = work->channel.name});
}

void operation_end(struct operation *operation) {
  const struct request *work = &operation->work;
  struct time_spent spent = {work->node, work->node, operation->time};
  if (work->message_count)
    record_work(operation, spent);
  else
    timing_add_wait(&(struct message){.wait_kind = operation->wait_kind,
                                      .context = work->channel.context,
                                      .object = work->channel.name},
                    spent);
  if (is_tracing()) trace_operation(operation);
  if (operation->request) handles_put_request((uintptr_t)*operation->request, work);
  local.place = OUTSIDE_LIBRARY;
}

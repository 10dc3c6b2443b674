/* Turns the description of a call into counts, times and requests. */
#include "maprt/mpi/operation.h"

#include "maprt/mpi/binding.h"

bool operation_begin(struct operation *operation) {
  if (mpi_place != OUTSIDE_MPI || !job_notice_start()) return false;
  *operation = (struct operation){.wait_kind = WAIT_COLLECTIVE};
  if (!call_begin(&operation->call)) return false;
  operation->work.node = operation->call.node;
  mpi_place = INSIDE_MPI;
  return true;
}

bool operation_return(struct operation *operation, int error) {
  operation->time = call_end(&operation->call);
  return error == MPI_SUCCESS;
}

/* A derived type may start far from the buffer's address, which may even be MPI_BOTTOM. */
static void measure(struct message *message, struct buffer buffer) {
  MPI_Count size = 0, start = 0, extent;
  if (buffer.count > 0) {
    PMPI(Type_size_x)(buffer.type, &size);
    PMPI(Type_get_true_extent_x)(buffer.type, &start, &extent);
  }
  message->bytes = (uint64_t)size * (uint64_t)buffer.count;
  message->context = call_context((const void *)((uintptr_t)buffer.address + (uintptr_t)start));
}

struct message *operation_add(struct operation *operation, enum transfer_kind kind,
                              struct buffer buffer, int rank) {
  struct request *work = &operation->work;
  struct message *message = &work->messages[work->message_count++];
  *message = (struct message){kind, operation->wait_kind, .object = work->channel.name,
                              .peer = channel_peer(&work->channel, rank)};
  measure(message, buffer);
  return message;
}

void request_start(struct request *request) {
  request->is_active = true;
  for (int i = 0; i < request->message_count; i++)
    if (!request->messages[i].awaits_status) timing_count(&request->messages[i], request->node);
}

/* The type may have been freed by now. Both libraries keep a status's size in bytes. */
static void finish_message(const struct request *request, struct message *message,
                           const MPI_Status *status) {
  int is_cancelled = 0;
  if (message->kind == TRANSFER_RECEIVE) PMPI(Test_cancelled)(status, &is_cancelled);
  if (is_cancelled) return;
  MPI_Count bytes = 0;
  PMPI(Get_elements_x)(status, MPI_BYTE, &bytes);
  if (bytes >= 0 && (uint64_t)bytes < message->bytes) message->bytes = (uint64_t)bytes;
  if (message->kind == TRANSFER_RECEIVE && !message->peer)
    message->peer = channel_peer(&request->channel, status->MPI_SOURCE);
  timing_count(message, request->node);
}

void request_finish(struct request *request, const MPI_Status *status) {
  for (int i = 0; i < request->message_count; i++)
    if (request->messages[i].awaits_status) finish_message(request, &request->messages[i], status);
}

static void record_work(struct operation *operation, struct spell spell) {
  struct request *work = &operation->work;
  /* What is received comes last, and is what the call waits for. */
  const struct message *awaited = &work->messages[work->message_count - 1];
  if (awaited->kind == TRANSFER_RECEIVE) timing_release_probe(awaited->context);
  if (!work->is_persistent) request_start(work);
  if (operation->request) {
    timing_add_work(awaited, spell);
    return;
  }
  if (operation->status) request_finish(work, operation->status);
  timing_add_completion(awaited, spell);
}

void operation_end(struct operation *operation) {
  const struct request *work = &operation->work;
  struct spell spell = {work->node, work->node, operation->time};
  if (work->message_count)
    record_work(operation, spell);
  else
    timing_add_wait(&(struct message){.wait_kind = operation->wait_kind,
                                      .context = work->channel.context,
                                      .object = work->channel.name},
                    spell);
  if (operation->request) handles_put_request((uintptr_t)*operation->request, work);
  mpi_place = OUTSIDE_MPI;
}

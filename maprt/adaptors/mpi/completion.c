/* Wraps the calls that start, test, await and free requests. */
#include "maprt/adaptors/mpi/operation.h"

#include "maprt/segment/segment.h"

#include <stdlib.h>

enum { FEW = 8 };

/* A request as it was before the call, which may free its handle. */
struct pending {
  uintptr_t handle;
  struct request request;
  bool is_done;
};

struct completion {
  struct operation operation;
  int count;
  struct pending *pending;
  MPI_Status *statuses;
  void *memory;
  struct pending few_pending[FEW];
  MPI_Status few_statuses[FEW];
};

static bool make_room(struct completion *completion, int count) {
  completion->count = count;
  completion->memory = NULL;
  completion->pending = completion->few_pending;
  completion->statuses = completion->few_statuses;
  if (count <= FEW) return true;
  completion->memory = malloc((size_t)count * (sizeof(struct pending) + sizeof(MPI_Status)));
  if (!completion->memory) return false;
  completion->pending = completion->memory;
  completion->statuses = (MPI_Status *)(completion->pending + count);
  return true;
}

/* Returns false if the call is not measured. Otherwise `*statuses` is no longer to be ignored. */
static bool begin(struct completion *completion, int count, const MPI_Request *requests,
                  MPI_Status **statuses) {
  if (!requests || !operation_begin(&completion->operation)) return false;
  if (!make_room(completion, count)) {
    segment_count_loss(LOSS_RECORDS);
    operation_return(&completion->operation, MPI_SUCCESS);
    operation_end(&completion->operation);
    return false;
  }
  for (int i = 0; i < count; i++) {
    struct pending *pending = &completion->pending[i];
    *pending = (struct pending){.handle = (uintptr_t)requests[i]};
    handles_get_request(pending->handle, &pending->request);
  }
  /* Both libraries give MPI_STATUSES_IGNORE the same value. */
  if (*statuses == MPI_STATUS_IGNORE) *statuses = completion->statuses;
  return true;
}

static void finish(struct completion *completion, int index, const MPI_Status *status) {
  if (index < 0 || index >= completion->count) return;
  struct pending *pending = &completion->pending[index];
  if (!pending->request.is_active) return;
  pending->is_done = true;
  if (pending->request.is_persistent) {
    struct request idle = pending->request;
    idle.is_active = false;
    handles_put_request(pending->handle, &idle);
  } else {
    handles_drop_request(pending->handle, pending->request.serial);
  }
  request_finish(&pending->request, status);
}

static void finish_all(struct completion *completion, const MPI_Status *statuses) {
  for (int i = 0; i < completion->count; i++) finish(completion, i, &statuses[i]);
}

static void finish_some(struct completion *completion, int count, const int *indices,
                        const MPI_Status *statuses) {
  for (int i = 0; i < count; i++) finish(completion, indices[i], &statuses[i]);
}

static const struct message *awaited_in(const struct request *request) {
  return &request->messages[request->message_count - 1];
}

/* The call's time is shared by the requests with the highest claim: those that it finished before
 * those that it only looked at, and receives before sends. */
static int claim_of(const struct pending *pending) {
  if (!pending->request.is_active || !pending->request.message_count) return 0;
  return 1 + 2 * pending->is_done + (awaited_in(&pending->request)->kind == TRANSFER_RECEIVE);
}

static void charge(const struct pending *pending, uint32_t node, uint64_t time) {
  const struct message *message = awaited_in(&pending->request);
  struct time_spent spent = {node, pending->request.node, time};
  if (pending->is_done || message->kind == TRANSFER_READ || message->kind == TRANSFER_WRITE)
    timing_add_completion(message, spent, false);
  else
    timing_add_wait(message, spent);
}

static void share_time(struct completion *completion) {
  struct operation *operation = &completion->operation;
  int highest = 1, sharers = 0;
  for (int i = 0; i < completion->count; i++) {
    int claim = claim_of(&completion->pending[i]);
    if (claim > highest) highest = claim, sharers = 0;
    sharers += claim == highest;
  }
  for (int i = 0; sharers && i < completion->count; i++) {
    if (claim_of(&completion->pending[i]) != highest) continue;
    uint64_t share = operation->time / (uint64_t)sharers--;
    charge(&completion->pending[i], operation->call.node, share);
    operation->time -= share;
  }
}

static void end(struct completion *completion) {
  share_time(completion);
  free(completion->memory);
  operation_end(&completion->operation);
}

#define ASKING(name, count, requests, statuses, parameters, arguments, ...)                        \
  WRAPPER(name, UNWRAP parameters) {                                                               \
    __auto_type onward = ONWARD(name);                                                             \
    struct completion measured, *completion = &measured;                                           \
    if (!begin(completion, count, requests, &(statuses))) return onward arguments;                 \
    int error = onward arguments;                                                                  \
    if (operation_return(&completion->operation, error)) {                                         \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    end(completion);                                                                               \
    return error;                                                                                  \
  }

#define COMPLETING(name, count, ...) ASKING(name, count, requests, statuses, __VA_ARGS__)
#define REQUESTS int count, MPI_Request *requests

COMPLETING(Wait, 1, (MPI_Request * requests, MPI_Status *statuses), (requests, statuses),
           finish_all(completion, statuses))
COMPLETING(Test, 1, (MPI_Request * requests, int *flag, MPI_Status *statuses),
           (requests, flag, statuses), if (*flag) finish_all(completion, statuses))
COMPLETING(Waitall, count, (REQUESTS, MPI_Status *statuses), (count, requests, statuses),
           finish_all(completion, statuses))
COMPLETING(Testall, count, (REQUESTS, int *flag, MPI_Status *statuses),
           (count, requests, flag, statuses), if (*flag) finish_all(completion, statuses))
COMPLETING(Waitany, count, (REQUESTS, int *index, MPI_Status *statuses),
           (count, requests, index, statuses), finish(completion, *index, statuses))
COMPLETING(Testany, count, (REQUESTS, int *index, int *flag, MPI_Status *statuses),
           (count, requests, index, flag, statuses),
           if (*flag) finish(completion, *index, statuses))
COMPLETING(Waitsome, count, (REQUESTS, int *done, int *indices, MPI_Status *statuses),
           (count, requests, done, indices, statuses),
           finish_some(completion, *done, indices, statuses))
COMPLETING(Testsome, count, (REQUESTS, int *done, int *indices, MPI_Status *statuses),
           (count, requests, done, indices, statuses),
           finish_some(completion, *done, indices, statuses))
ASKING(Request_get_status, 1, &request, status,
       (MPI_Request request, int *flag, MPI_Status *status), (request, flag, status),
       if (*flag) finish_all(completion, status))
#if MPI_VERSION >= 4
ASKING(Parrived, 1, &request, (MPI_Status *){NULL}, (MPI_Request request, int part, int *flag),
       (request, part, flag), )
#endif

/* Each use of a persistent request belongs to the sentences under which it was started. Open MPI
 * may give it a new handle here. */
static void restart(struct completion *completion, const MPI_Request *requests) {
  struct operation *operation = &completion->operation;
  uint32_t node = operation->call.node;
  for (int i = 0; i < completion->count; i++) {
    struct pending *pending = &completion->pending[i];
    struct request request = pending->request;
    if (!request.is_persistent || !request.message_count) continue;
    request.node = node;
    request_start(&request);
    handles_drop_request(pending->handle, request.serial);
    handles_put_request((uintptr_t)requests[i], &request);
    uint64_t share = operation->time / (uint64_t)(completion->count - i);
    timing_add_work(awaited_in(&request), (struct time_spent){node, node, share});
    operation->time -= share;
  }
}

#define STARTING(name, count, ...)                                                                 \
  ASKING(name, count, requests, (MPI_Status *){NULL}, __VA_ARGS__, restart(completion, requests))

STARTING(Start, 1, (MPI_Request * requests), (requests))
STARTING(Startall, count, (REQUESTS), (count, requests))

WRAPPER(Request_free, MPI_Request *handle) {
  __auto_type onward = ONWARD(Request_free);
  struct request request;
  if (handle && handles_get_request((uintptr_t)*handle, &request))
    handles_drop_request((uintptr_t)*handle, request.serial);
  return onward(handle);
}

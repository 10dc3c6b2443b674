/* Hands the creator's sentences on to libgomp's tasks, in an envelope around each task's data. */
#include "maprt/adaptors/gomp.h"
#include "maprt/events.h"

#include <string.h>

enum {
  LOOP_HAS_NO_GROUP = 1 << 11,
  TASK_IS_DETACHED = 1 << 13,
  LOOP_HAS_REDUCTION = 1 << 12,
  INLINE_BYTES = 512
};

typedef void task_function(void *);
typedef void copy_function(void *, void *);

struct envelope {
  /* For a taskloop, the runtime writes the first two words of the data and reads the third. */
  uint64_t bounds[2];
  void *reductions;
  task_function *body;
  copy_function *copy;
  void *source;
  size_t size;
  uint32_t offset; /* of the task's own data */
  uint32_t node;
  bool is_loop;
};

/* A task, as the runtime is to be given it. */
struct task_call {
  task_function *body;
  void *data;
  copy_function *copy;
  long size;
  long alignment;
};

union parcel {
  struct envelope envelope;
  _Alignas(CACHE_LINE) char bytes[INLINE_BYTES];
};

static void run_task(void *data) {
  const struct envelope *envelope = data;
  void *contents = (char *)data + envelope->offset;
  if (envelope->is_loop) memcpy(contents, envelope->bounds, sizeof envelope->bounds);
  struct suspension suspended = event_task_begin(envelope->node);
  envelope->body(contents);
  event_task_end(suspended);
}

static void copy_task(void *target, void *source) {
  const struct envelope *envelope = source;
  void *contents = (char *)target + envelope->offset;
  *(struct envelope *)target = *envelope;
  if (envelope->copy)
    envelope->copy(contents, envelope->source);
  else
    memcpy(contents, envelope->source, envelope->size);
}

/* A task with a copy function cannot be cancelled, so ours is used only where it must be. */
static struct task_call wrap(union parcel *parcel, struct task_call task, const void *caller) {
  long alignment = task.alignment > (long)sizeof(void *) ? task.alignment : (long)sizeof(void *);
  long offset = ((long)sizeof(struct envelope) + alignment - 1) & -alignment;
  parcel->envelope = (struct envelope){.body = task.body,
                                       .copy = task.copy,
                                       .source = task.data,
                                       .size = (size_t)task.size,
                                       .offset = (uint32_t)offset,
                                       .node = event_task_create((const void *)task.body, caller)};
  bool fits = !task.copy && offset + task.size <= INLINE_BYTES && alignment <= CACHE_LINE;
  if (fits && task.size) memcpy(parcel->bytes + offset, task.data, (size_t)task.size);
  return (struct task_call){run_task, parcel, fits ? NULL : copy_task, offset + task.size,
                            alignment};
}

EXPORTED void GOMP_task(task_function *body, void *data, copy_function *copy, long size,
                        long alignment, bool deferrable, unsigned flags, void **dependences,
                        int priority, void *event) {
  union parcel parcel;
  struct task_call task = {body, data, copy, size, alignment};
  /* The runtime writes a detached task's event into the data, wherever that then is. */
  if (gomp_is_watched() && !(flags & TASK_IS_DETACHED)) task = wrap(&parcel, task, CALLER);
  GOMP(GOMP_task)
  (task.body, task.data, task.copy, task.size, task.alignment, deferrable, flags, dependences,
   priority, event);
}

static struct task_call wrap_loop(union parcel *parcel, struct task_call task, unsigned flags,
                                  const void *caller) {
  struct task_call wrapped = wrap(parcel, task, caller);
  parcel->envelope.is_loop = true;
  if (flags & LOOP_HAS_REDUCTION) parcel->envelope.reductions = ((void **)task.data)[2];
  return wrapped;
}

/* The wait at the end of the loop's group is inside the call. */
#define TASKLOOP(name, index)                                                                      \
  EXPORTED void name(task_function *body, void *data, copy_function *copy, long size,              \
                     long alignment, unsigned flags, unsigned long tasks, int priority,            \
                     index start, index end, index step) {                                         \
    union parcel parcel;                                                                           \
    struct task_call task = {body, data, copy, size, alignment};                                   \
    if (gomp_is_watched()) task = wrap_loop(&parcel, task, flags, CALLER);                         \
    bool waits = gomp_is_watched() && !(flags & LOOP_HAS_NO_GROUP);                                \
    if (waits) event_wait_begin(AWAITING_TASKS);                                                   \
    GOMP(name)                                                                                     \
    (task.body, task.data, task.copy, task.size, task.alignment, flags, tasks, priority, start,    \
     end, step);                                                                                   \
    if (waits) event_wait_end();                                                                   \
  }

TASKLOOP(GOMP_taskloop, long)
TASKLOOP(GOMP_taskloop_ull, unsigned long long)

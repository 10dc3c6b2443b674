/* Hands the creator's sentences on to libgomp's tasks. A task's data and its way of being copied
 * decide how much stack it needs and whether it can be cancelled, so they are left alone. Only the
 * body is replaced, by an entry that stands for the pair of body and sentences. */
#include "maprt/adaptors/openmp/gomp_tasks.h"

#include "maprt/adaptors/openmp/openmp.h"
#include "maprt/events/regions.h"
#include "maprt/segment/segment.h"

enum {
  TASK_HAS_DEPENDENCES = 1 << 3,
  LOOP_HAS_NO_GROUP = 1 << 11,
  TASK_IS_DETACHED = 1 << 13,
  TARGET_IS_DEFERRED = 1 << 0,
  TASK_ENTRIES = 1 << TASK_ENTRY_BITS,
  /* The rest are kept for bodies without their sentences. */
  ENTRIES_WITH_SENTENCES = TASK_ENTRIES * 3 / 4,
  MOST_ENTRIES = TASK_ENTRIES * 7 / 8,
};

typedef void task_function(void *);
typedef void copy_function(void *, void *);

extern HIDDEN const char gomp_task_entries[TASK_ENTRIES][TASK_ENTRY_SIZE];

static struct meaning {
  task_function *body; /* null while the entry is free */
  uint32_t node;       /* one more than it, once it is written */
} meanings[TASK_ENTRIES];
static uint32_t entry_count;

static _Thread_local unsigned tasks_run;

HIDDEN void gomp_run_task(void *data, uint32_t entry);
void gomp_run_task(void *data, uint32_t entry) {
  tasks_run++;
  struct suspension suspended = event_task_begin(PEEK(meanings[entry].node) - 1);
  PEEK(meanings[entry].body)(data);
  event_task_end(suspended);
}

/* Two threads may each make an entry for one pair, which does no harm. */
static task_function *find_entry(task_function *body, uint32_t node, uint32_t most_entries) {
  uint64_t hash = hash_word(hash_word((uintptr_t)body) + node) >> (64 - TASK_ENTRY_BITS);
  for (uint64_t at = hash;; at = (at + 1) % TASK_ENTRIES) {
    struct meaning *meaning = &meanings[at];
    task_function *known = LOAD(meaning->body);
    if (!known && PEEK(entry_count) >= most_entries) return NULL;
    if (!known && REPLACE(meaning->body, &known, body)) {
      ADD(entry_count, 1);
      STORE(meaning->node, node + 1);
      known = body;
    }
    if (known == body && LOAD(meaning->node) == node + 1)
      return (task_function *)gomp_task_entries[at];
  }
}

static task_function *create_task(task_function *body, const void *caller) {
  uint32_t node = event_task_create((const void *)body, caller);
  task_function *entry = find_entry(body, node, ENTRIES_WITH_SENTENCES);
  if (LIKELY(entry)) return entry;
  segment_count_loss(LOSS_NODES);
  entry = find_entry(body, 0, MOST_ENTRIES);
  return entry ? entry : body;
}

/* Where the runtime runs a task at once, the call waits for its dependences and its event. Whether
 * it did shows only afterwards. */
static unsigned begin_possible_wait(void) {
  event_wait_begin(AWAITING_TASKS);
  return tasks_run;
}

static void end_possible_wait(unsigned tasks_before) {
  (tasks_run == tasks_before ? event_wait_cancel : event_wait_end)();
}

OPENMP_WRAPPER(FOR_GNU, void, GOMP_task,
               (task_function * body, void *data, copy_function *copy, long size, long alignment,
                bool deferrable, unsigned flags, void **dependences, int priority, void *event)) {
  struct openmp_call call = openmp_call();
  if (call.is_gnu) body = create_task(body, CALLER);
  /* As a tail call, this adds no frame to a recursion. */
  if (!call.is_gnu || !(flags & (TASK_HAS_DEPENDENCES | TASK_IS_DETACHED))) {
    ONWARD(call, GOMP_task)
    (body, data, copy, size, alignment, deferrable, flags, dependences, priority, event);
    return;
  }
  unsigned tasks_before = begin_possible_wait();
  ONWARD(call, GOMP_task)
  (body, data, copy, size, alignment, deferrable, flags, dependences, priority, event);
  end_possible_wait(tasks_before);
}

/* The wait at the end of the loop's group is inside the call. */
OPENMP_WRAPPER(FOR_GNU, void, GOMP_taskloop,
               (task_function * body, void *data, copy_function *copy, long size, long alignment,
                unsigned flags, unsigned long tasks, int priority, long start, long end,
                long step)) {
  struct openmp_call call = openmp_call();
  if (call.is_gnu) body = create_task(body, CALLER);
  bool waits = call.is_gnu && !(flags & LOOP_HAS_NO_GROUP);
  if (waits) event_wait_begin(AWAITING_TASKS);
  ONWARD(call, GOMP_taskloop)
  (body, data, copy, size, alignment, flags, tasks, priority, start, end, step);
  if (waits) event_wait_end();
}
OPENMP_ALIAS(FOR_GNU, GOMP_taskloop_ull, GOMP_taskloop);

/* A target region that runs on the host is a task. With a device, the body's address is the key to
 * the device's code, and must stay. */
static bool has_no_device(struct openmp_call call) {
  const struct openmp_runtime *runtime = openmp_runtime_at(PEEK(call.binding->next));
  if (!runtime && openmp_runtime_is_alone()) runtime = call.runtime;
  return runtime && runtime->get_num_devices && runtime->get_num_devices() == 0;
}

OPENMP_WRAPPER(FOR_GNU, void, GOMP_target_ext,
               (int device, task_function *body, size_t count, void **addresses, size_t *sizes,
                unsigned short *kinds, unsigned flags, void **dependences, void **arguments)) {
  struct openmp_call call = openmp_call();
  bool is_task = call.is_gnu && (dependences || flags & TARGET_IS_DEFERRED) && has_no_device(call);
  if (is_task) body = create_task(body, CALLER);
  unsigned tasks_before = is_task ? begin_possible_wait() : 0;
  ONWARD(call, GOMP_target_ext)
  (device, body, count, addresses, sizes, kinds, flags, dependences, arguments);
  if (is_task) end_possible_wait(tasks_before);
}

OPENMP_WRAPPER(FOR_GNU, void, GOMP_target_update_ext,
               (int device, size_t count, void **addresses, size_t *sizes, unsigned short *kinds,
                unsigned flags, void **dependences)) {
  struct openmp_call call = openmp_call();
  bool waits = call.is_gnu && dependences && !(flags & TARGET_IS_DEFERRED);
  if (waits) event_wait_begin(AWAITING_TASKS);
  ONWARD(call, GOMP_target_update_ext)(device, count, addresses, sizes, kinds, flags, dependences);
  if (waits) event_wait_end();
}
OPENMP_ALIAS(FOR_GNU, GOMP_target_enter_exit_data, GOMP_target_update_ext);

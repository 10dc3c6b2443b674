/* Reports what LLVM's OpenMP runtime tells its tool. */
#include "maprt/adaptors/openmp/openmp.h"
#include "maprt/events/locks.h"
#include "maprt/events/regions.h"
#include "maprt/process/process.h"
#include "maprt/sas/sas.h"

#include <omp-tools.h>
#include <stdlib.h>

/* All that is kept of a task fits the word that the runtime provides. */
union task {
  struct {
    uint64_t node : NODE_BITS, wait_node : NODE_BITS, depth : 9, activity : 4;
    uint64_t is_explicit : 1, is_suspended : 1;
  };
  uint64_t word;
};

/* OpenMP 5.0's one kind for the barriers that end loops and those that end regions. libomp tells
 * them apart from version 19 on. */
enum { ANY_IMPLICIT_BARRIER = 2 };

/* Each runtime calls back itself, which is how they are told apart. */
#define CALLING_RUNTIME openmp_runtime_at(CALLER)

/* libomp has a thread of its own start a team for deferred target regions. That team mostly sleeps,
 * and holds none of the program's threads up. */
static bool is_runtimes_own(const void *code) {
  const struct thread *thread = local.thread;
  const struct openmp_runtime *runtime = openmp_runtime_at(code);
  return runtime && runtime->is_library && thread && !team_of(thread)->membership.region &&
         openmp_runtime_at((const void *)launch_of(thread)->routine) == runtime;
}

/* A league of teams is a region too, though no construct of its own. */
static void on_parallel_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *parallel,
                              unsigned threads, int flags, const void *code) {
  (void)task, (void)frame, (void)threads;
  bool is_league = (unsigned)flags & ompt_parallel_league;
  if (!is_league && is_runtimes_own(code)) return;
  openmp_steer_region(is_league ? NULL : CALLING_RUNTIME);
  parallel->ptr = event_region_begin(NULL, is_league ? NULL : code);
}

static void on_parallel_end(ompt_data_t *parallel, ompt_data_t *task, int flags, const void *code) {
  (void)task, (void)flags, (void)code;
  event_region_end(parallel->ptr);
}

static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                             ompt_data_t *task, unsigned threads, unsigned index, int flags) {
  (void)threads, (void)flags;
  if (endpoint != ompt_scope_begin) return;
  task->value = 0;
  if (parallel) event_team_join(parallel->ptr, index);
}

static bool has_left_body(const struct openmp_runtime *runtime) {
  ompt_frame_t *frame = NULL;
  ompt_get_task_info_t get_task_info =
      runtime ? (ompt_get_task_info_t)runtime->get_task_info : NULL;
  return get_task_info && get_task_info(0, NULL, NULL, &frame, NULL, NULL) && frame &&
         !frame->exit_frame.ptr;
}

/* A worker is told of the closing barrier's end only at its next region, so that has no effect. */
static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *task, const void *code) {
  (void)task, (void)code;
  if (kind == ompt_sync_region_reduction) return;
  if (endpoint != ompt_scope_begin) {
    event_wait_end();
  } else if (kind == ompt_sync_region_barrier_implicit_parallel ||
             kind == ompt_sync_region_barrier_teams ||
             ((int)kind == ANY_IMPLICIT_BARRIER && has_left_body(CALLING_RUNTIME))) {
    if (parallel && parallel->ptr) event_team_close();
  } else {
    bool for_tasks = kind == ompt_sync_region_taskwait || kind == ompt_sync_region_taskgroup;
    event_wait_begin(for_tasks ? AWAITING_TASKS : AT_BARRIER);
  }
}

static uintptr_t address_of(ompt_mutex_t kind, ompt_wait_id_t lock) {
  return kind == ompt_mutex_ordered ? ORDERED : lock;
}

static void on_mutex_acquire(ompt_mutex_t kind, unsigned hint, unsigned implementation,
                             ompt_wait_id_t lock, const void *code) {
  (void)hint, (void)implementation;
  if (kind == ompt_mutex_critical) event_critical_begin(code);
  if (kind != ompt_mutex_test_lock && kind != ompt_mutex_test_nest_lock)
    lock_wait_begin(address_of(kind, lock), AWAITING_LOCK);
}

static void note_acquired(ompt_wait_id_t lock) {
  if (local.thread && team_of(local.thread)->activity == AWAITING_LOCK) lock_wait_end(lock, true);
  lock_hold(lock);
}

static void on_mutex_acquired(ompt_mutex_t kind, ompt_wait_id_t lock, const void *code) {
  (void)code;
  note_acquired(address_of(kind, lock));
}

static void on_mutex_released(ompt_mutex_t kind, ompt_wait_id_t lock, const void *code) {
  (void)code;
  lock_releasing(address_of(kind, lock));
  if (kind == ompt_mutex_critical) event_critical_end();
}

static void on_nest_lock(ompt_scope_endpoint_t endpoint, ompt_wait_id_t lock, const void *code) {
  (void)code;
  if (endpoint == ompt_scope_begin) note_acquired(lock);
}

static void on_task_create(ompt_data_t *parent, const ompt_frame_t *frame, ompt_data_t *created,
                           int flags, int has_dependences, const void *code) {
  (void)parent, (void)frame, (void)has_dependences;
  /* A wait for dependences is reported as a task. */
  if (flags & ompt_task_taskwait) event_wait_begin(AWAITING_TASKS);
  if (!(flags & ompt_task_explicit)) return;
  union task task = {.word = 0};
  task.node = event_task_create(NULL, code);
  task.is_explicit = true;
  created->value = task.word;
}

static void suspend(ompt_data_t *data, struct suspension suspended) {
  union task task = {.word = data->value};
  task.depth = suspended.depth;
  task.wait_node = suspended.wait_node;
  task.activity = suspended.activity;
  task.is_suspended = true;
  data->value = task.word;
}

/* Tasks nest on a thread's stack. An untied one that moves on looks like one that has ended. */
static void on_task_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
  if (status == ompt_taskwait_complete) event_wait_end();
  if (!prior || !next) return;
  union task task = {.word = next->value};
  if (task.is_suspended) {
    /* libomp keeps an implicit task's word, and asserts that it is zero at the next such wait. */
    next->value = (union task){.node = task.node, .is_explicit = task.is_explicit}.word;
    event_task_end((struct suspension){task.depth, task.wait_node, (enum activity)task.activity});
  } else if (task.is_explicit && (status == ompt_task_switch || status == ompt_task_yield)) {
    suspend(prior, event_task_begin(task.node));
  }
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *tool) {
  (void)device, (void)tool;
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  struct openmp_runtime *runtime = openmp_runtime_at((const void *)lookup);
  if (!set || !runtime) return 0;
  runtime->get_task_info = lookup("ompt_get_task_info");
  STORE(runtime->is_watched, true);
  set(ompt_callback_parallel_begin, (ompt_callback_t)on_parallel_begin);
  set(ompt_callback_parallel_end, (ompt_callback_t)on_parallel_end);
  set(ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task);
  set(ompt_callback_sync_region_wait, (ompt_callback_t)on_wait);
  set(ompt_callback_mutex_acquire, (ompt_callback_t)on_mutex_acquire);
  set(ompt_callback_mutex_acquired, (ompt_callback_t)on_mutex_acquired);
  set(ompt_callback_mutex_released, (ompt_callback_t)on_mutex_released);
  set(ompt_callback_nest_lock, (ompt_callback_t)on_nest_lock);
  set(ompt_callback_task_create, (ompt_callback_t)on_task_create);
  set(ompt_callback_task_schedule, (ompt_callback_t)on_task_schedule);
  return 1;
}

static void finalize(ompt_data_t *tool) { (void)tool; }

/* There can be one tool only, and the program's own comes first. */
OPENMP_WRAPPER(FOR_BOTH, ompt_start_tool_result_t *, ompt_start_tool,
               (unsigned version, const char *runtime)) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  ompt_start_tool_result_t *other = ONWARD(openmp_call(), ompt_start_tool)(version, runtime);
  const char *libraries = getenv("OMP_TOOL_LIBRARIES");
  return other || !recording || (libraries && *libraries) ? other : &tool;
}

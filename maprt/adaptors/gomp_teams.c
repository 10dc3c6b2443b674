/* Reports libgomp's parallel regions, barriers and locks. */
#include "maprt/adaptors/gomp.h"
#include "maprt/events.h"
#include "maprt/locks.h"
#include "maprt/steering/steering.h"

int omp_get_thread_num(void);

typedef void body_function(void *);

/* A region, as the runtime is to be given it. */
struct team_call {
  body_function *body;
  void *data;
  struct region *region;
};

static void run_member(void *data) {
  struct region *region = data;
  event_team_join(region, (uint32_t)GOMP(omp_get_thread_num)());
  region->body(region->data);
  event_team_close();
}

static struct team_call begin_region(body_function *body, void *data, const void *caller) {
  if (gomp_is_watched()) steering_before_region();
  struct region *region = gomp_is_watched() ? event_region_begin((const void *)body, caller) : NULL;
  if (!region) return (struct team_call){body, data, NULL};
  region->body = body;
  region->data = data;
  return (struct team_call){run_member, region, region};
}

#define PARALLEL(name, parameters, arguments)                                                      \
  EXPORTED void name(body_function *body, void *data, unsigned threads, UNWRAP parameters) {       \
    struct team_call call = begin_region(body, data, CALLER);                                      \
    GOMP(name)(call.body, call.data, threads, UNWRAP arguments);                                   \
    event_region_end(call.region);                                                                 \
  }
#define PARALLEL_LOOP(name)                                                                        \
  PARALLEL(name, (long start, long end, long step, long chunk, unsigned flags),                    \
           (start, end, step, chunk, flags))
#define PARALLEL_RUNTIME_LOOP(name)                                                                \
  PARALLEL(name, (long start, long end, long step, unsigned flags), (start, end, step, flags))

PARALLEL(GOMP_parallel, (unsigned flags), (flags))
PARALLEL(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))
PARALLEL_LOOP(GOMP_parallel_loop_static)
PARALLEL_LOOP(GOMP_parallel_loop_dynamic)
PARALLEL_LOOP(GOMP_parallel_loop_guided)
PARALLEL_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
PARALLEL_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
PARALLEL_RUNTIME_LOOP(GOMP_parallel_loop_runtime)
PARALLEL_RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
PARALLEL_RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

/* For task reductions, the runtime reads the first word of the data. */
struct reducing_call {
  void *reductions;
  struct team_call call;
};

static void run_reducing_member(void *data) {
  const struct reducing_call *reducing = data;
  reducing->call.body(reducing->call.data);
}

EXPORTED unsigned GOMP_parallel_reductions(body_function *body, void *data, unsigned threads,
                                           unsigned flags) {
  struct reducing_call reducing = {*(void **)data, begin_region(body, data, CALLER)};
  unsigned size = GOMP(GOMP_parallel_reductions)(run_reducing_member, &reducing, threads, flags);
  event_region_end(reducing.call.region);
  return size;
}

static bool begin_wait(enum activity activity) {
  bool watched = gomp_is_watched();
  if (watched) event_wait_begin(activity);
  return watched;
}

#define WAIT(name, activity)                                                                       \
  EXPORTED void name(void) {                                                                       \
    bool watched = begin_wait(activity);                                                           \
    GOMP(name)();                                                                                  \
    if (watched) event_wait_end();                                                                 \
  }
#define CANCELLABLE_BARRIER(name)                                                                  \
  EXPORTED bool name(void) {                                                                       \
    bool watched = begin_wait(AT_BARRIER);                                                         \
    bool cancelled = GOMP(name)();                                                                 \
    if (watched) event_wait_end();                                                                 \
    return cancelled;                                                                              \
  }

WAIT(GOMP_barrier, AT_BARRIER)
WAIT(GOMP_loop_end, AT_BARRIER)
WAIT(GOMP_sections_end, AT_BARRIER)
WAIT(GOMP_taskwait, AWAITING_TASKS)
WAIT(GOMP_taskgroup_end, AWAITING_TASKS)
CANCELLABLE_BARRIER(GOMP_barrier_cancel)
CANCELLABLE_BARRIER(GOMP_loop_end_cancel)
CANCELLABLE_BARRIER(GOMP_sections_end_cancel)

EXPORTED void GOMP_taskwait_depend(void **dependences) {
  bool watched = begin_wait(AWAITING_TASKS);
  GOMP(GOMP_taskwait_depend)(dependences);
  if (watched) event_wait_end();
}

/* With `copyprivate`, the thread that gets null runs the block, and meets the others at its end. */
EXPORTED void *GOMP_single_copy_start(void) {
  bool watched = begin_wait(AT_BARRIER);
  void *copy = GOMP(GOMP_single_copy_start)();
  if (watched) (copy ? event_wait_end : event_wait_cancel)();
  return copy;
}

EXPORTED void GOMP_single_copy_end(void *copy) {
  bool watched = begin_wait(AT_BARRIER);
  GOMP(GOMP_single_copy_end)(copy);
  if (watched) event_wait_end();
}

#define LOCK(acquire, release, parameter, argument, lock, is_critical)                             \
  EXPORTED void acquire(parameter) {                                                               \
    if ((is_critical) && gomp_is_watched()) event_critical_begin(CALLER);                          \
    bool waits = gomp_is_watched() && lock_wait_begin((uintptr_t)(lock), AWAITING_LOCK);           \
    GOMP(acquire)(argument);                                                                       \
    if (waits) lock_wait_end((uintptr_t)(lock), true);                                             \
    if (gomp_is_watched()) lock_hold((uintptr_t)(lock));                                           \
  }                                                                                                \
  EXPORTED void release(parameter) {                                                               \
    if (gomp_is_watched()) lock_releasing((uintptr_t)(lock));                                      \
    GOMP(release)(argument);                                                                       \
    if ((is_critical) && gomp_is_watched()) event_critical_end();                                  \
  }

enum { UNNAMED_CRITICAL = 1, ORDERED = 2, ATOMIC = 3 };

LOCK(GOMP_critical_start, GOMP_critical_end, void, , UNNAMED_CRITICAL, true)
LOCK(GOMP_atomic_start, GOMP_atomic_end, void, , ATOMIC, false)
LOCK(GOMP_ordered_start, GOMP_ordered_end, void, , ORDERED, false)
LOCK(GOMP_critical_name_start, GOMP_critical_name_end, void **name, name, name, true)
LOCK(omp_set_lock, omp_unset_lock, void *lock, lock, lock, false)
LOCK(omp_set_nest_lock, omp_unset_nest_lock, void *lock, lock, lock, false)

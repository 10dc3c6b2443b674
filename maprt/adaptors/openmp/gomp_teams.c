/* Reports libgomp's parallel regions. */
#include "maprt/adaptors/openmp/openmp.h"
#include "maprt/events/regions.h"

typedef void body_function(void *);

/* A region, as the runtime is to be given it. */
struct team_call {
  body_function *body;
  void *data;
  struct region *region;
};

/* `caller` lies in the runtime that has started the team. */
static FAST_PATH void run_member_for(struct region *region, const void *caller) {
  const struct openmp_runtime *runtime = openmp_runtime_at(caller);
  bool is_gnu = runtime && runtime->is_gnu;
  if (is_gnu) event_team_join(region, (uint32_t)runtime->get_thread_num());
  region->body(region->data);
  if (is_gnu) event_team_close();
}

static void run_member(void *region) { run_member_for(region, CALLER); }

static struct team_call begin_region(struct openmp_call call, body_function *body, void *data,
                                     const void *caller) {
  bool is_certain = binding_is_resolved(call.binding) || openmp_runtime_is_alone();
  openmp_steer_region(is_certain ? call.runtime : NULL);
  struct region *region = event_region_begin((const void *)body, caller);
  if (!region) return (struct team_call){body, data, NULL};
  region->body = body;
  region->data = data;
  return (struct team_call){run_member, region, region};
}

/* Another runtime gets a tail call, since it tells its tool who called it. */
#define STARTING_TEAM(afterwards, name, parameters, arguments)                                     \
  OPENMP_WRAPPER(FOR_GNU, void, name, (body_function * body, void *data, UNWRAP parameters)) {     \
    struct openmp_call call = openmp_call();                                                       \
    if (!call.is_gnu) {                                                                            \
      ONWARD(call, name)(body, data, UNWRAP arguments);                                            \
      return;                                                                                      \
    }                                                                                              \
    struct team_call team = begin_region(call, body, data, CALLER);                                \
    ONWARD(call, name)(team.body, team.data, UNWRAP arguments);                                    \
    afterwards;                                                                                    \
  }
#define PARALLEL(...) STARTING_TEAM(event_region_end(team.region), __VA_ARGS__)

PARALLEL(GOMP_parallel, (unsigned threads, unsigned flags), (threads, flags))
PARALLEL(GOMP_parallel_sections, (unsigned threads, unsigned count, unsigned flags),
         (threads, count, flags))
PARALLEL(GOMP_parallel_loop_static,
         (unsigned threads, long start, long end, long step, long chunk, unsigned flags),
         (threads, start, end, step, chunk, flags))
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_dynamic, GOMP_parallel_loop_static);
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_guided, GOMP_parallel_loop_static);
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_nonmonotonic_dynamic, GOMP_parallel_loop_static);
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_nonmonotonic_guided, GOMP_parallel_loop_static);
PARALLEL(GOMP_parallel_loop_runtime,
         (unsigned threads, long start, long end, long step, unsigned flags),
         (threads, start, end, step, flags))
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_nonmonotonic_runtime, GOMP_parallel_loop_runtime);
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_maybe_nonmonotonic_runtime, GOMP_parallel_loop_runtime);

/* For task reductions, the runtime reads the first word of the data. */
struct reducing_call {
  void *reductions;
  struct team_call team;
};

static void run_reducing_member(void *data) {
  const struct team_call *team = &((const struct reducing_call *)data)->team;
  if (team->region)
    run_member_for(team->region, CALLER);
  else
    team->body(team->data);
}

OPENMP_WRAPPER(FOR_GNU, unsigned, GOMP_parallel_reductions,
               (body_function * body, void *data, unsigned threads, unsigned flags)) {
  struct openmp_call call = openmp_call();
  if (!call.is_gnu) return ONWARD(call, GOMP_parallel_reductions)(body, data, threads, flags);
  struct reducing_call reducing = {*(void **)data, begin_region(call, body, data, CALLER)};
  unsigned size =
      ONWARD(call, GOMP_parallel_reductions)(run_reducing_member, &reducing, threads, flags);
  event_region_end(reducing.team.region);
  return size;
}

/* In the interface of GCC before 4.9, which libraries such as MKL still use, the master runs the
 * body itself between two calls. These are the regions that it has begun so, the innermost last. */
static _Thread_local struct {
  unsigned depth;
  struct region *regions[MAX_REGION_LEVELS];
} started;

static void join_started(struct openmp_call call, struct region *region) {
  const struct openmp_runtime *runtime = openmp_runtime_at(PEEK(call.binding->next));
  if (runtime && runtime->is_gnu) event_team_join(region, 0);
  if (started.depth < MAX_REGION_LEVELS) started.regions[started.depth] = region;
  started.depth++;
}

#define PARALLEL_START(...) STARTING_TEAM(join_started(call, team.region), __VA_ARGS__)

PARALLEL_START(GOMP_parallel_start, (unsigned threads), (threads))
PARALLEL_START(GOMP_parallel_sections_start, (unsigned threads, unsigned count), (threads, count))
PARALLEL_START(GOMP_parallel_loop_runtime_start,
               (unsigned threads, long start, long end, long step), (threads, start, end, step))
PARALLEL_START(GOMP_parallel_loop_static_start,
               (unsigned threads, long start, long end, long step, long chunk),
               (threads, start, end, step, chunk))
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_dynamic_start, GOMP_parallel_loop_static_start);
OPENMP_ALIAS(FOR_GNU, GOMP_parallel_loop_guided_start, GOMP_parallel_loop_static_start);

OPENMP_WRAPPER(FOR_GNU, void, GOMP_parallel_end, (void)) {
  struct openmp_call call = openmp_call();
  unsigned level = call.is_gnu && started.depth ? --started.depth : MAX_REGION_LEVELS;
  struct region *region = level < MAX_REGION_LEVELS ? started.regions[level] : NULL;
  if (region) event_team_close();
  ONWARD(call, GOMP_parallel_end)();
  event_region_end(region);
}

/* Hands the set of active sentences on to teams and tasks, and notes who holds up whom. */
#include "maprt/events/regions.h"

#include "maprt/events/waits.h"
#include "maprt/memory/faults.h"
#include "maprt/team/timeline.h"
#include "maprt/trace/trace_waits.h"
#include "maprt/uninstrumented/constructs.h"
#include "maprt/unwind/callers.h"

/* For a team's wait, whose region knows who held it up. */
static const struct blocker unnamed;

static FAST_PATH void resume(struct thread *thread, struct blocker blocker) {
  if (team_of(thread)->activity != WORKING) wait_end(thread, thread_now(thread), blocker);
}

/* Each arrival overwrites the one before, so that the last is left. */
static FAST_PATH void arrive(struct thread *thread, enum activity activity, uint32_t node) {
  const struct membership *membership = &team_of(thread)->membership;
  struct region *region = membership->region;
  faults_collect(thread);
  wait_begin(thread, activity, node);
  if (!region || (activity != AT_BARRIER && activity != AT_CLOSING_BARRIER)) return;
  team_of(thread)->takes_turns = false;
  struct blocker *last = activity == AT_BARRIER ? &region->last_to_arrive[membership->barriers % 2]
                                                : &region->last_to_close;
  blocker_tell(last, timeline_blocker(thread, node));
  if (is_tracing()) trace_release((uintptr_t)last);
}

static bool enter_without_probes(struct thread *thread, struct construct construct) {
  uint32_t node = construct_enter(thread, construct);
  if (node) sas_hand_on(&local.probes, node);
  return node;
}

static struct region *lead_region(struct thread *thread, struct construct construct) {
  faults_collect(thread);
  struct team_state *work = team_of(thread);
  uint64_t serial = ++work->regions_led[work->level];
  struct region *region = &work->regions[work->level++][serial % REGIONS_PER_LEVEL];
  STORE(region->serial, serial);
  STORE(region->end_time, 0);
  region->outer_depth = local.probes.depth;
  enter_without_probes(thread, construct);
  region->node = sas_current(&local.probes);
  region->master = thread;
  region->serial_work = timeline_blocker(thread, region->node);
  blocker_tell(&region->last_task, region->serial_work);
  region->outer = work->membership;
  region->outer_index = thread->team_index;
  if (is_tracing()) trace_release((uintptr_t)region);
  return region;
}

struct region *event_region_begin(const void *body, const void *caller) {
  ENTERED thread = runtime_enter();
  if (!thread || team_of(thread)->level >= MAX_REGION_LEVELS) return NULL;
  return lead_region(thread, (struct construct){REGION_PARALLEL, body, caller});
}

/* So that a worker waits for its old region's cache line and its new one's at the same time. */
static FAST_PATH void fetch_ending(const struct region *region) {
  if (region) __builtin_prefetch(&region->end_time);
}

void event_team_join(struct region *region, uint32_t index) {
  ENTERED thread = region ? runtime_enter() : NULL;
  if (!thread) return;
  if (is_tracing() && team_of(thread)->activity != WORKING)
    current_trace(thread)->awaited = (uintptr_t)region;
  if (team_of(thread)->activity == AT_CLOSING_BARRIER)
    fetch_ending(team_of(thread)->membership.region);
  resume(thread, region->serial_work);
  faults_join_team(thread);
  team_of(thread)->membership = (struct membership){region, region->serial, 0};
  thread->team_index = index;
  if (thread != region->master) {
    local.probes.depth = 0;
    sas_hand_on(&local.probes, region->node);
  }
  if (is_tracing()) trace_enter(thread, region, region->node);
}

void event_team_close(void) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  const struct region *region = team_of(thread)->membership.region;
  if (is_tracing() && region) trace_leave(thread, region);
  if (region) arrive(thread, AT_CLOSING_BARRIER, region->node);
}

void event_region_end(struct region *region) {
  ENTERED thread = region ? runtime_enter() : NULL;
  if (!thread || thread != region->master) return;
  if (is_tracing()) trace_leave(thread, region);
  uint64_t time = thread_now(thread);
  STORE(region->end_time, time);
  wait_end(thread, time, unnamed);
  team_of(thread)->membership = region->outer;
  thread->team_index = region->outer_index;
  ASSERT(team_of(thread)->level > 0);
  team_of(thread)->level--;
  local.probes.depth = region->outer_depth;
}

void event_wait_begin(enum activity activity) {
  ENTERED thread = runtime_enter();
  if (thread) arrive(thread, activity, callers_node_at_construct(thread));
}

void event_wait_end(void) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  enum activity activity = team_of(thread)->activity;
  if (activity != AT_CLOSING_BARRIER) resume(thread, unnamed);
  if (activity == AT_BARRIER) team_of(thread)->membership.barriers++;
}

void event_wait_cancel(void) {
  if (local.thread) wait_cancel(local.thread);
}

void event_critical_begin(const void *caller) {
  ENTERED thread = PEEK(has_uninstrumented_code) ? runtime_enter() : NULL;
  if (!thread) return;
  struct team_state *work = team_of(thread);
  uint32_t level = work->sections++, depth = local.probes.depth;
  if (level < MAX_REGION_LEVELS) {
    bool is_entered =
        enter_without_probes(thread, (struct construct){REGION_CRITICAL, NULL, caller});
    work->depth_outside[level] = is_entered ? depth : UINT32_MAX;
  }
}

void event_critical_end(void) {
  struct team_state *work = local.thread ? team_of(local.thread) : NULL;
  if (!work || !work->sections) return;
  if (--work->sections >= MAX_REGION_LEVELS) return;
  uint32_t depth = work->depth_outside[work->sections];
  if (depth < local.probes.depth) local.probes.depth = depth;
}

/* A task that is made, or one that ends, may give a waiting thread something to do. */
static uintptr_t news_of_tasks(const struct thread *thread) {
  const struct region *region = team_of(thread)->membership.region;
  return region ? (uintptr_t)&region->last_task : 0;
}

/* Tasks may come by the million. A thread with no moment later than the last one's keeps quiet, so
 * that the cache line seldom travels. */
static FAST_PATH void tell_of_task(const struct thread *thread) {
  struct region *region = team_of(thread)->membership.region;
  if (region && timeline_latest(thread) > PEEK(region->last_task.latest))
    blocker_tell(&region->last_task, timeline_blocker(thread, region->node));
}

uint32_t event_task_create(const void *body, const void *caller) {
  ENTERED thread = runtime_enter();
  if (!thread) return 0;
  struct construct task = {REGION_TASK, body, caller};
  uint32_t node = PEEK(has_uninstrumented_code) ? construct_enter(thread, task) : 0;
  if (!node) node = sas_current(&local.probes);
  tell_of_task(thread);
  if (is_tracing()) trace_release(news_of_tasks(thread));
  return node;
}

struct suspension event_task_begin(uint32_t node) {
  struct suspension suspended = {local.probes.depth, 0, WORKING};
  ENTERED thread = runtime_enter();
  if (!thread) return suspended;
  suspended.activity = team_of(thread)->activity;
  suspended.wait_node = team_of(thread)->wait_node;
  if (is_tracing() && suspended.activity != WORKING)
    current_trace(thread)->awaited = news_of_tasks(thread);
  const struct region *region = team_of(thread)->membership.region;
  if (suspended.activity != WORKING)
    resume(thread, region ? blocker_hear(&region->last_task) : unnamed);
  if (is_tracing()) trace_enter(thread, NULL, node);
  sas_hand_on(&local.probes, node);
  return suspended;
}

void event_task_end(struct suspension suspended) {
  ENTERED thread = runtime_enter();
  if (!thread) return;
  if (is_tracing()) {
    trace_leave(thread, NULL);
    trace_release(news_of_tasks(thread));
  }
  tell_of_task(thread);
  if (suspended.activity != WORKING) arrive(thread, suspended.activity, suspended.wait_node);
  local.probes.depth = suspended.depth;
}

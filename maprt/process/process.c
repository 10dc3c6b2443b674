/* Starts and ends the recording of a process and of its threads. */
#include "maprt/process/process.h"

#include "format/settings.h"
#include "maprt/checks/intervals.h"
#include "maprt/counting/units.h"
#include "maprt/events/heap.h"
#include "maprt/events/locks.h"
#include "maprt/events/names.h"
#include "maprt/events/waits.h"
#include "maprt/memory/arrays.h"
#include "maprt/memory/faults.h"
#include "maprt/perf/kernel_samples.h"
#include "maprt/process/environment.h"
#include "maprt/process/modules.h"
#include "maprt/publishing/machine.h"
#include "maprt/publishing/publish.h"
#include "maprt/sampling/sampler.h"
#include "maprt/sas/addresses.h"
#include "maprt/sas/sas.h"
#include "maprt/steering/journal.h"
#include "maprt/steering/steering.h"
#include "maprt/team/timeline.h"
#include "maprt/thread/budget.h"
#include "maprt/trace/trace_waits.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LARGEST_MAIN_STACK = 1 << 30 };

extern void *__libc_stack_end;
/* These sanitizers take over signals and threads, and must see every store. */
extern void __tsan_init(void) __attribute__((weak, visibility("default")));
extern void __msan_init(void) __attribute__((weak, visibility("default")));

static pthread_key_t ending_key;
static bool has_ending_key, has_given_up;
static _Thread_local bool is_forking;

/* Puts itself off to the last round of destructors, since the program's own may count too. */
static void end_thread(void *round) {
  if ((uintptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
    pthread_setspecific(ending_key, (char *)round + 1);
    return;
  }
  runtime_abandon(); /* it may have been cancelled at any instruction */
  struct thread *thread = runtime_enter();
  if (!thread) return;
  uint64_t time = clock_now();
  sampler_stop(thread);
  processors_notice(0);
  faults_end(thread);
  wait_end(thread, time, (struct blocker){0});
  lock_ending_thread(thread, (uintptr_t)pthread_self());
  heap_settle(thread);
  team_forget(thread);
  intervals_end_thread(thread);
  thread_end(thread, time);
  runtime_leave();
}

/* Before glibc 2.34, there are no keys until libpthread is loaded, and no threads either. */
static bool make_ending_key(void) {
  int error = LOAD(has_ending_key) ? 0 : pthread_key_create(&ending_key, end_thread);
  STORE(has_ending_key, error == 0);
  return error == 0 || error == ENOSYS;
}

static void watch_thread(struct thread *thread, uintptr_t stack_begin, uintptr_t stack_end) {
  if (stack_begin < stack_end) arrays_add_stack(thread, stack_begin, stack_end - stack_begin);
  if (LOAD(has_ending_key)) pthread_setspecific(ending_key, (void *)1);
  processors_notice(0);
  sampler_start(thread);
}

static void watch_main_thread(struct thread *thread) {
  uintptr_t size = lesser(system_limit(RLIMIT_STACK), LARGEST_MAIN_STACK);
  watch_thread(thread, (uintptr_t)__libc_stack_end - size, (uintptr_t)__libc_stack_end);
}

static void fit_tables(void) {
  uint64_t limit = lesser(system_limit(RLIMIT_AS), system_limit(RLIMIT_DATA));
  segment_fit(limit);
  slots_fit(limit);
}

static bool begin_tables(void) {
  fit_tables();
  return segment_begin() && slots_begin() && sas_begin() && contexts_begin() && make_ending_key() &&
         pthread_atfork(process_before_fork, process_after_fork_in_parent,
                        process_after_fork_in_child) == 0;
}

static bool may_use_perf(void) {
  const char *refusal = getenv(SEGMENT_NO_PERF_VARIABLE);
  return !refusal || !*refusal || strcmp(refusal, "0") == 0;
}

static void begin_process(void) {
  log_to(getenv(SEGMENT_LOG_VARIABLE));
  LOG("process starts");
  if (__tsan_init || __msan_init || !publish_prepare()) {
    LOG("not recording: %s", __tsan_init || __msan_init ? "a sanitizer" : "no folder for segments");
    return;
  }
  if (!begin_tables()) {
    LOG("not recording: no memory");
    publish_absence();
    return;
  }
  publish_set_rank();
  trace_begin();
  if (may_use_perf()) perf_rings_allow();
  sampler_begin();
  STORE(recording, true);
  ENTERED thread = runtime_enter();
  if (!thread) return;
  watch_main_thread(thread);
  modules_discover();
  steering_begin();
  publish_if_first();
  faults_skip(thread);
}

void process_notice_load(void) {
  static bool tried;
  if (!tried && environ) {
    tried = true;
    begin_process();
  }
  if (!runtime_enter()) return;
  modules_discover();
  if (units_exist()) publish();
  runtime_leave();
}

struct thread *process_prepare_thread(struct launch launch) {
  if (has_given_up || !runtime_enter()) return NULL;
  make_ending_key();
  publish();
  struct thread *thread = thread_claim();
  launch.node = sas_current(&local.probes);
  launch.is_helper = local.place == STARTING_LIBRARY;
  if (thread) *launch_of(thread) = launch;
  if (is_tracing() && thread) trace_release((uintptr_t)thread);
  if (thread) steering_of(thread)->phase_serial = steering_of(local.thread)->phase_serial;
  runtime_leave();
  return thread;
}

void process_abandon_thread(struct thread *thread) {
  ENTERED caller = runtime_enter();
  if (caller) thread_give_back(thread);
}

void process_begin_thread(struct thread *thread, const void *frame) {
  /* Each owner has reset what the last thread left. */
  ASSERT(team_of(thread)->activity == WORKING && !paging_of(thread)->ring &&
         !sampler_of(thread)->has_timer);
  struct launch launch = *launch_of(thread);
  int saved_errno = errno;
  local.busy = true;
  /* A sanitizer or a signal handler may have had the thread adopted already. */
  if (local.thread || launch.is_helper) thread_give_back(thread);
  if (launch.is_helper && !local.thread) local.ended = true;
  if (local.thread || (!launch.is_helper && thread_start(thread))) {
    /* The thread pointer lies within a page of the top of the stack's memory. */
    uintptr_t top = (uintptr_t)__builtin_thread_pointer() + SYSTEM_PAGE;
    sas_hand_on(&local.probes, launch.node);
    local.thread->entry->routine =
        launch.routine ? (uintptr_t)launch.routine : (uintptr_t)launch.c11_routine;
    local.thread->entry->node = launch.node;
    if (is_tracing()) trace_start(local.thread);
    uintptr_t own = (uintptr_t)launch.own_stack;
    if (own)
      watch_thread(local.thread, own, own + launch.stack_size);
    else
      watch_thread(local.thread, top - launch.stack_size, (uintptr_t)frame + sizeof frame);
  }
  runtime_leave();
  errno = saved_errno;
}

void process_before_fork(void) {
  if (has_given_up || !runtime_enter()) return;
  is_forking = tables_lock_for_fork();
  journal_before_fork();
  if (!is_forking) runtime_leave();
}

void process_after_fork_in_parent(void) {
  if (!is_forking) return;
  is_forking = false;
  tables_unlock();
  runtime_leave();
}

/* A child inherits no timer, no ring and no other thread. */
static void forget_parents_threads(void) {
  FOR_EACH_THREAD(thread) {
    heap_forget(thread);
    sampler_of(thread)->has_timer = false;
    sampler_of(thread)->unsampled_time = 0;
    *paging_of(thread) = (struct paging){0};
    *perf_of(thread) = (struct perf_state){.memory = perf_of(thread)->memory};
    if (thread != local.thread) team_forget(thread);
  }
  threads_restart();
}

static void rewrite_tables(void) {
  publish_set_rank();
  if (is_tracing()) trace_begin();
  processors_forget();
  modules_rewrite();
  units_rewrite();
  intervals_rewrite();
  names_rewrite();
  addresses_rewrite();
  sas_rewrite();
  contexts_rewrite();
  forget_parents_threads();
  steering_restart_in_child();
}

void process_after_fork_in_child(void) {
  if (has_given_up) {
    local.thread = NULL;
    return;
  }
  int saved_errno = errno;
  bool tables_are_whole = is_forking;
  is_forking = false;
  tables_unlock();
  publish_forget();
  LOG("process is forked");
  bool has_segment = segment_begin();
  if (!has_segment) publish_absence();
  if (has_segment && tables_are_whole) {
    rewrite_tables();
    if (local.thread) sampler_start(local.thread);
  } else {
    recording = false;
    local.thread = NULL;
  }
  runtime_leave();
  errno = saved_errno;
}

long process_after_fork(long child) {
  (child ? process_after_fork_in_parent : process_after_fork_in_child)();
  return child;
}

/* With CLONE_VFORK, the parent would hold the tables' lock for the child's whole life. */
bool process_is_forked_by(uint64_t flags) {
  return !(flags & (CLONE_VM | CLONE_SETTLS | CLONE_VFORK));
}

static struct thread *enter_own_process(void) {
  return recording && segment->pid == system_call(SYS_getpid, 0, 0, 0, 0) ? runtime_enter() : NULL;
}

/* Their counts will never be whole. The lock keeps a thread that is ending from taking its
 * thread-local storage with it. */
static void note_unfinished_threads(void) {
  bool is_locked = tables_lock();
  FOR_EACH_THREAD(thread) {
    const struct __parlance_thread *probes = LOAD(thread->probes);
    if (!probes) continue;
    bool runs_on = thread != local.thread && PEEK(team_of(thread)->activity) == WORKING &&
                   PEEK(account_of(thread)->counting);
    if (!is_locked || runs_on || PEEK(probes->pending)) segment_count_loss(LOSS_UNFINISHED);
  }
  if (is_locked) tables_unlock();
}

/* Workers that are still there have been waiting for the caller. */
static void end_threads(struct thread *caller, uint64_t time) {
  struct blocker blocker = timeline_blocker(caller, sas_current(&local.probes));
  FOR_EACH_THREAD(thread) {
    if (!LOAD(thread->probes)) continue;
    thread->entry->end_time = time;
    processors_notice(thread->entry->tid);
    if (!LOAD(thread->entry->wait_start) && thread != caller) continue;
    heap_settle(thread);
    wait_cut_short(thread, time, blocker);
  }
}

void process_notice_limit(void) {
  ENTERED thread = enter_own_process();
  if (!thread || !tables_lock()) return;
  fit_tables();
  tables_unlock();
}

void process_end(void) {
  ENTERED thread = enter_own_process();
  if (!thread || segment->flags & SEGMENT_ENDED) return;
  faults_settle(thread);
  steering_update_totals();
  segment->last_time = clock_now();
  note_unfinished_threads();
  end_threads(thread, segment->last_time);
  __atomic_or_fetch(&segment->flags, SEGMENT_ENDED, __ATOMIC_RELEASE);
  /* The one record that every thread has is for overhead. */
  if (units_exist() && thread->records.count > 1) publish();
  LOG("process ends, with %lu bytes of segment", segment->used);
  publish_end();
}

void process_resume(void) {
  if (!enter_own_process()) return;
  __atomic_and_fetch(&segment->flags, ~SEGMENT_ENDED, __ATOMIC_RELEASE);
  FOR_EACH_THREAD(thread) {
    if (!LOAD(thread->probes)) continue;
    thread->entry->end_time = 0;
    if (team_of(thread)->activity != WORKING) thread->entry->wait_start = segment->last_time;
  }
  runtime_leave();
}

void process_give_up(void) {
  if (!enter_own_process()) return;
  segment_count_loss(LOSS_SANDBOX);
  publish();
  runtime_leave();
  process_end();
  has_given_up = true;
  log_to(NULL);
  STORE(recording, false);
  environment_withhold();
  FOR_EACH_THREAD(thread) {
    if (LOAD(thread->probes)) sampler_silence(thread);
  }
  end_thread((void *)PTHREAD_DESTRUCTOR_ITERATIONS);
}

/* The timers and their signal handler. The kernel drops both timers and their pending signals at
 * an exec, and a child inherits neither. */
#include "maprt/sampling/sampler.h"

#include "format/settings.h"
#include "maprt/arch/stall.h"
#include "maprt/events/heap.h"
#include "maprt/perf/kernel_samples.h"
#include "maprt/publishing/publish.h"
#include "maprt/sampling/counters.h"
#include "maprt/sampling/samples.h"
#include "maprt/sampling/signal_stack.h"
#include "maprt/sampling/timer_signal.h"
#include "maprt/steering/breakpoints.h"
#include "maprt/steering/steering.h"
#include "maprt/team/team.h"
#include "maprt/thread/budget.h"
#include "maprt/thread/pauses.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
  /* The kernel rounds this up to its tick. */
  PERIOD_NANOSECONDS = 2000000,
  /* A handler cannot time the signal's way in and out. That takes about as long as this many times
   * its own two system calls. */
  DELIVERY_FACTOR = 2,
  /* A sample that seems to take longer was interrupted. */
  DEAREST_SAMPLE = 500000,
  CALIBRATION_ROUNDS = 4,
  CALIBRATION_CHECKS = 4000,
};

static bool installed;

/* The time since the last sample. A thread that the kernel took off its processor was still at
 * its work, so that counts; a thread that went to sleep was not. */
static uint64_t time_to_stand_for(struct thread *thread, const struct rusage *usage) {
  struct sampler *sampler = sampler_of(thread);
  uint64_t cpu_time = system_time(CLOCK_THREAD_CPUTIME_ID), now = clock_now();
  uint64_t running = cpu_time - sampler->sampled_cpu_time, passed = now - sampler->sampled_time;
  long sleeps = usage->ru_nvcsw - sampler->sleeps, reads = usage->ru_majflt - sampler->major_faults;
  bool was_paging = sampler->sleeps >= 0 && sleeps <= reads && !is_paused();
  sampler->sampled_cpu_time = cpu_time;
  sampler->sampled_time = now;
  POKE(segment->last_time, now);
  sampler->sleeps = usage->ru_nvcsw;
  sampler->major_faults = usage->ru_majflt;
  if (sleeps && was_paging && passed > running) sampler->paging_time += passed - running;
  if (sleeps || passed < running) return running;
  if (!is_paused()) thread->entry->preempted_time += passed - running;
  return passed;
}

/* What the model knows to be profiling comes out of the sample's time, and leaves it some. */
static struct expense foreseen_expense(struct thread *thread, uint64_t time) {
  return (struct expense){time, .sampling = lesser(sampler_of(thread)->sample_cost, time / 4),
                          .probes = lesser(budget_unseen_probe_time(account_of(thread)), time / 2)};
}

static void add_overhead(struct thread *thread, enum overhead_kind kind, uint64_t time) {
  if (time)
    records_add(&thread->records, (struct segment_record){RECORD_OVERHEAD, .overhead_kind = kind,
                                                          .overhead.time = time});
}

/* The interrupted code may be changing the index of records, so it all goes to one that is there.
 */
static struct expense sample_runtime(struct thread *thread, uint64_t time) {
  struct sampler *sampler = sampler_of(thread);
  struct expense expense = foreseen_expense(thread, time);
  if (!sampler->overhead_record) return expense;
  sampler->overhead_record->overhead.samples++;
  sampler->overhead_record->overhead.time += time;
  return expense;
}

static struct expense sample_program(struct thread *thread, const ucontext_t *machine,
                                     uint64_t time, uint64_t faults) {
  struct expense expense = foreseen_expense(thread, time);
  uint64_t rest = time - expense.sampling - expense.probes;
  enum sample_target target = sample_record(thread, machine, rest, faults);
  if (target == IN_PROBE) expense.probes += rest;
  if (target == IN_RUNTIME) add_overhead(thread, OVERHEAD_RUNTIME, rest);
  add_overhead(thread, OVERHEAD_PROBES, expense.probes);
  add_overhead(thread, OVERHEAD_SAMPLING, expense.sampling);
  heap_settle_some(thread);
  publish_if_busy();
  return expense;
}

/* The first expiry may be sooner than the others. */
static void set_timer(const struct thread *thread, long divisor) {
  /* The first doubling is to tell even at the commonest tick, which is two periods. */
  unsigned doublings = account_of(thread)->sample_doublings;
  long period = (long)PERIOD_NANOSECONDS << (doublings + (doublings > 0));
  struct itimerspec times = {{0, period}, {0, period / divisor}};
  LOG("sampling every %lu us", period / 1000);
  system_call(SYS_timer_settime, sampler_of(thread)->timer, 0, (long)&times, 0);
}

static void book(struct thread *thread, struct expense expense) {
  unsigned doublings = account_of(thread)->sample_doublings;
  budget_book(account_of(thread), expense);
  if (account_of(thread)->sample_doublings != doublings && sampler_of(thread)->has_timer)
    set_timer(thread, 1);
}

/* Returns whether the process is to stop. */
static bool let_steering_in(struct thread *thread, const ucontext_t *machine) {
  if (thread->entry->end_time || !runtime_enter()) return false;
  steering_at_sample(thread, machine, sampler_of(thread)->sampled_time);
  if (is_paused()) {
    heap_settle(thread);
    publish_if_busy();
  }
  bool stops = breakpoints_at_sample(thread, machine);
  runtime_leave();
  return stops;
}

static SLOW_PATH void sample_call(struct thread *thread, const ucontext_t *machine, uint64_t time) {
  if (team_of(thread)->activity < IN_CALL || !is_in_system_call(machine) || is_paused() ||
      !runtime_enter())
    return;
  kernel_samples_hold(thread, frame_of(machine).instruction, team_of(thread)->wait_node, time);
  runtime_leave();
}

/* A sample that finds the thread waiting is dropped with its time, which leaves the others to
 * stand for the time that it worked, whether it waits by spinning or by sleeping. */
static void take_sample(struct thread *thread, const ucontext_t *machine) {
  uint64_t start = clock_now();
  struct rusage usage = {0};
  system_call(SYS_getrusage, RUSAGE_THREAD, (long)&usage, 0, 0);
  uint64_t time = time_to_stand_for(thread, &usage);
  if (UNLIKELY(perf_settings.wants_kernel)) sample_call(thread, machine, time);
  if (team_of(thread)->activity != WORKING || thread->entry->end_time || is_paused()) return;
  if (runtime_enter()) {
    book(thread,
         sample_program(thread, machine, time, (uint64_t)(usage.ru_minflt + usage.ru_majflt)));
    runtime_leave();
  } else {
    book(thread, sample_runtime(thread, time));
  }
  uint64_t delivery = DELIVERY_FACTOR * (sampler_of(thread)->sampled_time - start);
  sampler_of(thread)->sample_cost = lesser(clock_now() - start + delivery, DEAREST_SAMPLE);
}

static bool take_perfs_samples(struct thread *thread, const ucontext_t *machine) {
  if (thread->entry->end_time || !runtime_enter()) return false;
  counters_collect(thread, machine);
  bool stops = breakpoints_at_fault(thread, machine);
  runtime_leave();
  return stops;
}

struct delivery {
  const ucontext_t *machine;
  bool is_timers, stops;
};

static void *handle(void *argument) {
  struct delivery *delivery = argument;
  if (delivery->is_timers) take_sample(local.thread, delivery->machine);
  delivery->stops = local.thread && (delivery->is_timers ? let_steering_in : take_perfs_samples)(
                                        local.thread, delivery->machine);
  return NULL;
}

/* The next sample stands for the time of one that is skipped. */
static bool on_signal(const ucontext_t *machine, bool is_timers) {
  if (tables_await_fork() || !local.thread) return false;
  struct delivery delivery = {machine, is_timers, false};
  int saved_errno = errno;
  is_in_sample = true;
  signal_stack_call(local.thread, handle, &delivery);
  is_in_sample = false;
  errno = saved_errno;
  return delivery.stops;
}

static uint64_t check_picoseconds(void) {
  uint64_t least = UINT64_MAX;
  for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
    uint64_t start = clock_now();
    run_checks(CALIBRATION_CHECKS);
    least = lesser(least, clock_now() - start);
  }
  return least * 1000 / CALIBRATION_CHECKS;
}

/* A sample would look at memory in ways that Valgrind reports as the program's errors. */
static bool is_under_valgrind(void) {
  const char *preloaded = getenv("LD_PRELOAD");
  return preloaded && strstr(preloaded, "/vgpreload_core-");
}

void sampler_begin(void) {
  budget_set(getenv(SEGMENT_BUDGET_VARIABLE), getenv(SEGMENT_EXACT_VARIABLE));
  budget_set_check_cost(check_picoseconds());
  stall_prepare();
  perf_settings_read();
  installed = !is_under_valgrind() && timer_signal_install(on_signal);
  if (installed) breakpoints_begin(TIMER_SIGNAL);
}

static bool create_timer(struct thread *thread) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIMER_SIGNAL};
  event._sigev_un._tid = (int)system_call(SYS_gettid, 0, 0, 0, 0);
  return system_call(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, (long)&event,
                     (long)&sampler_of(thread)->timer, 0) == 0;
}

void sampler_start(struct thread *thread) {
  struct sampler *sampler = sampler_of(thread);
  static const uint64_t signal_set = TIMER_SIGNAL_BIT;
  SET_BITS(segment->flags, SEGMENT_MEASURES_STALLS);
  sampler->has_timer = installed && create_timer(thread);
  if (!sampler->has_timer) {
    segment_count_loss(LOSS_SAMPLER);
    return;
  }
  sampler->overhead_record =
      records_create(&thread->records, &(struct segment_record){.kind = RECORD_OVERHEAD});
  sampler->sampled_cpu_time = system_time(CLOCK_THREAD_CPUTIME_ID) - sampler->unsampled_time;
  sampler->sleeps = -1;
  sampler->paging_time = 0;
  signal_stack_add(thread);
  system_call(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&signal_set, 0, sizeof signal_set);
  if (perf_settings.wants_kernel) kernel_samples_start(thread);
  counters_start(thread);
  breakpoints_arm(thread);
  /* The first expiry is at once, so that a thread too short for a period can still be sampled. */
  set_timer(thread, 100);
}

void sampler_silence(const struct thread *thread) {
  if (PEEK(sampler_of(thread)->has_timer))
    system_call(SYS_timer_settime, sampler_of(thread)->timer, 0, (long)&(struct itimerspec){0}, 0);
}

void sampler_stop(struct thread *thread) {
  struct sampler *sampler = sampler_of(thread);
  if (!sampler->has_timer) return;
  system_call(SYS_timer_delete, sampler->timer, 0, 0, 0);
  sampler->unsampled_time = system_time(CLOCK_THREAD_CPUTIME_ID) - sampler->sampled_cpu_time;
  sampler->has_timer = false;
  kernel_samples_stop(thread);
  counters_stop(thread);
  signal_stack_remove(thread);
}

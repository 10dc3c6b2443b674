/* The timers and their signal handler. The kernel drops both timers and their pending signals at
 * an exec, and a child inherits neither. */
#include "maprt/sampler.h"

#include "maprt/heap.h"
#include "maprt/samples.h"
#include "maprt/signal_stack.h"
#include "maprt/stall/operand.h"
#include "maprt/timer_signal.h"
#include "maprt/waits.h"

#include <errno.h>
#include <sys/resource.h>
#include <ucontext.h>

enum {
  /* The kernel rounds this up to its tick. */
  PERIOD_NANOSECONDS = 2000000,
};

static bool installed;
static void (*after_sample)(void);

/* The time since the last sample. A thread that the kernel took off its processor was still at
 * its work, so that counts; a thread that went to sleep was not. */
static uint64_t time_to_stand_for(struct thread *thread, long sleeps) {
  uint64_t now = waits_now(), cpu_time = system_time(CLOCK_THREAD_CPUTIME_ID);
  uint64_t running = cpu_time - thread->sampled_cpu_time, passed = now - thread->sampled_time;
  bool slept = sleeps != thread->sleeps;
  thread->sampled_cpu_time = cpu_time;
  thread->sampled_time = segment->last_time = now;
  thread->sleeps = sleeps;
  if (slept || passed < running) return running;
  thread->entry->preempted_time += passed - running;
  return passed;
}

/* A sample that finds the thread waiting is dropped with its time, which leaves the others to
 * stand for the time that it worked, whether it waits by spinning or by sleeping. */
static void take_sample(struct thread *thread, const ucontext_t *machine) {
  struct rusage usage = {0};
  system_call(SYS_getrusage, RUSAGE_THREAD, (long)&usage, 0, 0);
  uint64_t time = time_to_stand_for(thread, usage.ru_nvcsw);
  if (thread->teamwork.activity != WORKING || thread->entry->end_time) return;
  if (!runtime_enter()) {
    /* The interrupted code may be changing the index of records. */
    if (!thread->overhead) return;
    thread->overhead->events++;
    thread->overhead->amount += time;
    return;
  }
  sample_record(thread, machine, time, (uint64_t)(usage.ru_minflt + usage.ru_majflt));
  heap_settle(thread);
  after_sample();
  runtime_leave();
}

static void on_expiry(const ucontext_t *machine) {
  int saved_errno = errno;
  if (local.thread) take_sample(local.thread, machine);
  errno = saved_errno;
}

void sampler_begin(void (*on_sample)(void)) {
  after_sample = on_sample;
  stall_prepare();
  installed = timer_signal_install(on_expiry);
}

static bool create_timer(struct thread *thread) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIMER_SIGNAL};
  event._sigev_un._tid = (int)system_call(SYS_gettid, 0, 0, 0, 0);
  return system_call(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, (long)&event, (long)&thread->timer,
                     0) == 0;
}

void sampler_start(struct thread *thread) {
  /* The first expiry is at once, so that a thread too short for a period can still be sampled. */
  static const struct itimerspec period = {{0, PERIOD_NANOSECONDS}, {0, PERIOD_NANOSECONDS / 100}};
  static const uint64_t signal_set = TIMER_SIGNAL_BIT;
  if (stall_can_decode())
    __atomic_or_fetch(&segment->flags, SEGMENT_MEASURES_STALLS, __ATOMIC_RELAXED);
  thread->has_timer = installed && create_timer(thread);
  if (!thread->has_timer) {
    segment_count_loss(LOSS_SAMPLER);
    return;
  }
  thread->overhead =
      records_create(&thread->records, &(struct segment_record){.kind = RECORD_OVERHEAD});
  thread->sampled_cpu_time = system_time(CLOCK_THREAD_CPUTIME_ID) - thread->unsampled_time;
  thread->sleeps = -1;
  signal_stack_add(thread);
  system_call(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&signal_set, 0, sizeof signal_set);
  system_call(SYS_timer_settime, thread->timer, 0, (long)&period, 0);
}

void sampler_stop(struct thread *thread) {
  if (!thread->has_timer) return;
  system_call(SYS_timer_delete, thread->timer, 0, 0, 0);
  thread->unsampled_time = system_time(CLOCK_THREAD_CPUTIME_ID) - thread->sampled_cpu_time;
  thread->has_timer = false;
  signal_stack_remove(thread);
}

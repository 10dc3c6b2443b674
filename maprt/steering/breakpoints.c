/* A thread waits at the very fault that may have met the condition, so that it can stop there. */
#include "maprt/steering/breakpoints.h"

#include "maprt/memory/arrays.h"
#include "maprt/memory/faults.h"
#include "maprt/os/images.h"
#include "maprt/publishing/publish.h"
#include "maprt/steering/journal.h"
#include "maprt/steering/steering.h"
#include "maprt/team/team.h"
#include "maprt/unwind/callers.h"

#include <sys/mman.h>

/* A sender that has been killed holds the program up once, for that many naps. */
enum { NAP_NANOSECONDS = 1000000, MOST_NAPS = 20000, LIMIT_GROWTH = 4 };

static int fault_signal;
static bool is_watching, wants_stop, is_asking, asks_again;
static uint64_t first_limit, *limits, answers;

void breakpoints_begin(int signal) { fault_signal = signal; }

static void watch(int64_t limit) {
  size_t size = MAX_CONTEXTS * sizeof *limits;
  if (limit >= 0 && !limits) limits = system_reserve(2 * size);
  STORE(is_watching, false);
  if (limit < 0 || !limits) return;
  faults_by_context = limits + MAX_CONTEXTS;
  system_call(SYS_madvise, (long)limits, 2 * (long)size, MADV_DONTNEED, 0);
  first_limit = (uint64_t)limit;
  STORE(is_watching, true);
}

void breakpoints_order(const struct control_order *order) {
  int64_t value = order->value.integer;
  if (order->kind == ORDER_GO_ON && value != segment->pid) return;
  if (order->kind == ORDER_GO_ON) asks_again = order->number;
  if (order->kind == ORDER_WATCH_FAULTS) watch(value);
  if (order->kind == ORDER_STOP) STORE(wants_stop, order->number != 0);
  ADD(answers, 1);
}

void breakpoints_arm(struct thread *thread) {
  int signal = LOAD(is_watching) ? fault_signal : 0;
  if (UNLIKELY(paging_of(thread)->signal != signal)) faults_signal(thread, signal);
}

static bool stop_if_wanted(struct thread *thread, const ucontext_t *machine, uint32_t context) {
  bool wanted = true;
  if (!REPLACE(wants_stop, &wanted, false)) return false;
  records_add(&thread->records,
              (struct segment_record){RECORD_STOP, .node = callers_of_sample(thread, machine),
                                      .context = context,
                                      .stop.instruction = frame_of(machine).instruction});
  publish();
  STORE(is_watching, false);
  STORE(journal->stopped_thread, thread->entry->tid);
  return true;
}

bool breakpoints_at_sample(struct thread *thread, const ucontext_t *machine) {
  return UNLIKELY(PEEK(wants_stop)) && !LOAD(is_asking) && team_of(thread)->activity == WORKING &&
         images_role_of(frame_of(machine).instruction) != IMAGE_OWN &&
         stop_if_wanted(thread, machine, 0);
}

static void nap(void) {
  system_call(SYS_nanosleep, (long)&(struct timespec){0, NAP_NANOSECONDS}, 0, 0, 0);
}

static void await_answer(void) {
  uint64_t before = LOAD(answers);
  publish();
  STORE(journal->is_asking, true);
  for (int naps = 0; LOAD(answers) == before && !LOAD(wants_stop) && LOAD(is_watching); naps++) {
    nap();
    steering_take_orders();
    if (naps == MOST_NAPS) STORE(is_watching, false);
  }
  STORE(journal->is_asking, false);
}

bool breakpoints_at_fault(struct thread *thread, const ucontext_t *machine) {
  const struct paging *paging = paging_of(thread);
  faults_collect(thread);
  if (!paging->signal || !LOAD(is_watching) ||
      paging->latest_instruction != frame_of(machine).instruction)
    return false;
  uint32_t context = arrays_locate(thread, paging->latest_address).owner;
  uint64_t count = PEEK(faults_by_context[context]);
  bool is_another_asking = false;
  if (count <= greater(first_limit, limits[context])) return false;
  if (!REPLACE(is_asking, &is_another_asking, true)) {
    for (int naps = 0; LOAD(is_asking) && naps < MOST_NAPS; naps++) nap();
    return false;
  }
  await_answer();
  /* A symbol may hold several arrays. */
  limits[context] = asks_again || context_is_symbol(context) ? count * LIMIT_GROWTH : UINT64_MAX;
  bool stops = stop_if_wanted(thread, machine, context);
  STORE(is_asking, false);
  return stops;
}

/* Both runtimes read these settings only after they have told us of a region, so a change made
 * then holds for all of it. Their functions take locks, so ours is not held meanwhile. */
#include "maprt/steering/openmp.h"

#include "maprt/adaptors/gomp.h"
#include "maprt/steering/journal.h"
#include "maprt/steering/steering.h"
#include "maprt/waits.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>

enum { SCHEDULE_KIND_MASK = 0xff }; /* leaves out `monotonic` */

static struct {
  bool was_sought, is_found;
  int (*get_level)(void), (*get_num_teams)(void), (*get_max_threads)(void);
  void (*set_num_threads)(int);
  void (*get_schedule)(unsigned *, int *), (*set_schedule)(unsigned, int);
} omp;

static struct control_order wanted_schedule, wanted_threads;
static bool wants_look = true;

#define FIND(name) (omp.name = (__typeof__(omp.name))gomp_find_optional("omp_" #name))

static bool find_runtime(void) {
  if (omp.was_sought) return omp.is_found;
  omp.was_sought = true;
  omp.is_found = FIND(get_level) && FIND(get_num_teams) && FIND(get_max_threads) &&
                 FIND(set_num_threads) && FIND(get_schedule) && FIND(set_schedule);
  if (!omp.is_found) dlerror();
  return omp.is_found;
}

void openmp_order(const struct control_order *order) {
  *(order->kind == ORDER_SCHEDULE ? &wanted_schedule : &wanted_threads) = *order;
  openmp_ask_for_look();
}

void openmp_ask_for_look(void) { POKE(wants_look, true); }

static struct control_setting read_schedule(void) {
  unsigned kind = 0;
  int chunk = 0;
  omp.get_schedule(&kind, &chunk);
  journal->schedule = kind & SCHEDULE_KIND_MASK;
  journal->chunk = chunk > 0 && journal->schedule != SCHEDULE_AUTO ? (uint32_t)chunk : 0;
  return (struct control_setting){journal->schedule, .value.integer = journal->chunk};
}

static struct control_setting read_threads(void) {
  journal->threads = (uint32_t)omp.get_max_threads();
  return (struct control_setting){.value.integer = journal->threads};
}

static void add_change(enum order_kind kind, struct control_setting before,
                       struct control_setting after) {
  bool differs = before.number != after.number || before.value.integer != after.value.integer;
  if (!differs || !tables_lock()) return;
  journal_add_change(kind, &before, &after);
  tables_unlock();
}

/* A loop may rely on getting its chunks in order, if the program asked for that. */
static void set_schedule(unsigned kind, int chunk) {
  unsigned old_kind = 0;
  int old_chunk = 0;
  omp.get_schedule(&old_kind, &old_chunk);
  if ((old_kind & SCHEDULE_KIND_MASK) == SCHEDULE_STATIC) old_kind = 0;
  omp.set_schedule(kind | (old_kind & ~(unsigned)SCHEDULE_KIND_MASK), chunk);
}

static void steer_schedule(const struct control_order *order) {
  struct control_setting before = read_schedule();
  if (order->serial <= journal->schedule_serial) return;
  if (order->number >= SCHEDULE_STATIC && order->number <= SCHEDULE_AUTO &&
      order->value.integer >= 0 && order->value.integer <= INT_MAX) {
    set_schedule(order->number, (int)order->value.integer);
    add_change(ORDER_SCHEDULE, before, read_schedule());
  }
  STORE(journal->schedule_serial, order->serial);
}

static void steer_threads(const struct control_order *order) {
  uint32_t last_seen = journal->threads;
  struct control_setting before = read_threads();
  if (journal->threads != last_seen) journal->own_threads = journal->threads;
  if (order->serial <= journal->threads_serial) return;
  int64_t most = order->number ? CONTROL_MOST_THREADS : journal->own_threads;
  if (order->value.integer >= 1 && order->value.integer <= most) {
    omp.set_num_threads((int)order->value.integer);
    add_change(ORDER_THREADS, before, read_threads());
  }
  STORE(journal->threads_serial, order->serial);
}

static void steer(void) {
  if (!tables_lock()) return;
  struct control_order schedule = wanted_schedule, threads = wanted_threads;
  POKE(wants_look, false);
  tables_unlock();
  steer_schedule(&schedule);
  steer_threads(&threads);
}

static SLOW_PATH void look(void) {
  int saved_errno = errno;
  if (!find_runtime()) {
    POKE(wants_look, false);
  } else if (omp.get_level() == 0 && omp.get_num_teams() == 1 && runtime_enter()) {
    steer();
    runtime_leave();
  }
  errno = saved_errno;
}

void steering_before_region(void) {
  struct thread *thread = runtime_enter();
  if (!thread) return;
  bool is_outermost = !thread->teamwork.level && !thread->teamwork.membership.region;
  bool is_steered = is_outermost && thread->entry->tid == segment->pid;
  if (is_outermost) steering_poll(thread, waits_time(thread));
  runtime_leave();
  if (!is_steered) return;
  if (UNLIKELY(PEEK(wants_look))) look();
  POKE(thread->progress.regions, thread->progress.regions + 1);
}

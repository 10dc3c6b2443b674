/* Steers the schedule and the team size, between the initial thread's parallel regions.
 *
 * Both runtimes read these settings only after they have told us of a region, so a change made
 * then holds for all of it. Their functions take locks, so ours is not held meanwhile.
 * Each runtime in the process has its own settings, and gets an order at its own next region. */
#include "maprt/steering/steering.h"
#include "maprt/adaptors/openmp/openmp.h"
#include "maprt/steering/journal.h"
#include "maprt/team/team.h"

#include <errno.h>
#include <limits.h>

enum { SCHEDULE_KIND_MASK = 0xff }; /* leaves out `monotonic` */

static struct control_setting read_schedule(const struct openmp_runtime *omp) {
  unsigned kind = 0;
  int chunk = 0;
  omp->get_schedule(&kind, &chunk);
  journal->schedule = kind & SCHEDULE_KIND_MASK;
  journal->chunk = chunk > 0 && journal->schedule != SCHEDULE_AUTO ? (uint32_t)chunk : 0;
  return (struct control_setting){journal->schedule, .value.integer = journal->chunk};
}

static struct control_setting read_threads(struct openmp_runtime *omp) {
  journal->threads = omp->steered.threads = (uint32_t)omp->get_max_threads();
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
static void set_schedule(const struct openmp_runtime *omp, unsigned kind, int chunk) {
  unsigned old_kind = 0;
  int old_chunk = 0;
  omp->get_schedule(&old_kind, &old_chunk);
  if ((old_kind & SCHEDULE_KIND_MASK) == SCHEDULE_STATIC) old_kind = 0;
  omp->set_schedule(kind | (old_kind & ~(unsigned)SCHEDULE_KIND_MASK), chunk);
}

static void steer_schedule(struct openmp_runtime *omp, const struct control_order *order) {
  struct control_setting before = read_schedule(omp);
  if (order->serial <= omp->steered.schedule_serial) return;
  omp->steered.schedule_serial = order->serial;
  if (order->number >= SCHEDULE_STATIC && order->number <= SCHEDULE_AUTO &&
      order->value.integer >= 0 && order->value.integer <= INT_MAX) {
    set_schedule(omp, order->number, (int)order->value.integer);
    add_change(ORDER_SCHEDULE, before, read_schedule(omp));
  }
  STORE(journal->schedule_serial, order->serial);
}

static void steer_threads(struct openmp_runtime *omp, const struct control_order *order) {
  uint32_t last_seen = omp->steered.threads;
  struct control_setting before = read_threads(omp);
  if (omp->steered.threads != last_seen) omp->steered.own_threads = omp->steered.threads;
  journal->own_threads = omp->steered.own_threads;
  if (order->serial <= omp->steered.threads_serial) return;
  omp->steered.threads_serial = order->serial;
  int64_t most = order->number ? CONTROL_MOST_THREADS : journal->own_threads;
  if (order->value.integer >= 1 && order->value.integer <= most) {
    omp->set_num_threads((int)order->value.integer);
    add_change(ORDER_THREADS, before, read_threads(omp));
  }
  STORE(journal->threads_serial, order->serial);
}

static void steer(struct openmp_runtime *omp) {
  if (!tables_lock()) return;
  struct control_order schedule = team_orders.schedule, threads = team_orders.threads;
  omp->steered.look = PEEK(team_orders.looks);
  tables_unlock();
  steer_schedule(omp, &schedule);
  steer_threads(omp, &threads);
}

static bool is_steerable(const struct openmp_runtime *omp) {
  return omp->get_level && omp->get_max_threads && omp->set_num_threads && omp->get_schedule &&
         omp->set_schedule;
}

static bool is_between_regions(const struct openmp_runtime *omp) {
  return omp->get_level() == 0 && (!omp->get_num_teams || omp->get_num_teams() == 1);
}

static SLOW_PATH void look(struct openmp_runtime *omp) {
  int saved_errno = errno;
  if (is_steerable(omp) && is_between_regions(omp) && runtime_enter()) {
    steer(omp);
    runtime_leave();
  }
  errno = saved_errno;
}

void openmp_steer_region(struct openmp_runtime *omp) {
  struct thread *thread = runtime_enter();
  if (!thread) return;
  bool is_outermost = !team_of(thread)->level && !team_of(thread)->membership.region;
  bool is_steered = is_outermost && thread->entry->tid == segment->pid;
  if (is_outermost) steering_poll(thread, thread_now(thread));
  runtime_leave();
  if (!is_steered) return;
  if (omp && UNLIKELY(omp->steered.look != PEEK(team_orders.looks))) look(omp);
  POKE(steering_of(thread)->regions, steering_of(thread)->regions + 1);
}

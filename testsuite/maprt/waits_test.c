/* How long each wait lasts and who is blamed. One thread plays a whole team, by a clock that the
 * tests set, so every figure is exact. */
#include "maprt/events.h"
#include "maprt/locks.h"
#include "maprt/mpi/timing.h"
#include "maprt/pauses.h"
#include "maprt/timeline.h"
#include "testsuite/maprt/fixture.h"

enum { MILLISECOND = 1000000 };

static uint64_t start;
static uint64_t now;
static struct thread *master, *worker;
/* The contexts of three arrays that no earlier test has used. */
static uint32_t a, b, c;

uint64_t __wrap_clock_consult_system(struct clock *clock) {
  (void)clock;
  return now;
}

static struct thread *new_thread(void) {
  local.thread = NULL;
  return thread_adopt();
}

static int begin_team(void **state) {
  (void)state;
  now = start = now + MILLISECOND;
  a = c + 1, b = c + 2, c += 3;
  master = new_thread();
  worker = new_thread();
  return master && worker ? 0 : -1;
}

/* What follows is done by this thread, so many milliseconds into the test. */
static void turn(struct thread *thread, uint64_t milliseconds) {
  local.thread = thread;
  now = start + milliseconds * MILLISECOND;
}

static void sample_on(uint32_t array, uint64_t milliseconds) {
  struct teamwork *work = &local.thread->teamwork;
  work->samples++;
  work->latest_sample = (struct cause){.instruction = 1, .context = array};
  timeline_note(work, work->latest_sample, milliseconds * MILLISECOND);
}

static struct total waits_for(uint32_t array, enum wait_kind kind) {
  return total_of(segment, (struct query){RECORD_WAIT, ANY, array, ANY, kind});
}

#define assert_blamed(array, kind, milliseconds)                                                   \
  assert_int_equal(waits_for(array, kind).amount, (milliseconds) * MILLISECOND)

static struct region *fork_at(uint64_t milliseconds) {
  turn(master, milliseconds);
  struct region *region = event_region_begin(NULL, NULL);
  event_team_join(region, 0);
  turn(worker, milliseconds);
  event_team_join(region, 1);
  return region;
}

static void arrive(struct thread *thread, uint64_t milliseconds, uint32_t array) {
  turn(thread, milliseconds);
  sample_on(array, 0);
  event_wait_begin(AT_BARRIER);
}

static void leave(struct thread *thread, uint64_t milliseconds) {
  turn(thread, milliseconds);
  event_wait_end();
}

static void close_team(struct thread *thread, uint64_t milliseconds, uint32_t array) {
  turn(thread, milliseconds);
  sample_on(array, 0);
  event_team_close();
}

/* The master is at the second barrier before the worker has woken from the first. */
static void a_barrier_blames_its_own_last_arrival(void **state) {
  (void)state;
  fork_at(0);
  arrive(worker, 1, c);
  arrive(master, 8, a);
  leave(master, 8);
  arrive(master, 9, c);
  leave(worker, 10);
  arrive(worker, 14, b);
  leave(worker, 14);
  leave(master, 14);
  assert_blamed(a, WAIT_BARRIER, 9);
  assert_blamed(b, WAIT_BARRIER, 5);
  assert_blamed(c, WAIT_BARRIER, 0);
}

static void a_worker_waits_until_its_region_ends_and_idles_after(void **state) {
  (void)state;
  struct region *region = fork_at(0);
  close_team(worker, 2, b);
  close_team(master, 7, a);
  event_region_end(region);
  sample_on(b, 9);
  sample_on(c, 3);
  fork_at(19);
  assert_blamed(a, WAIT_BARRIER, 5);
  assert_blamed(b, WAIT_IDLE, 9);
  assert_blamed(c, WAIT_IDLE, 3);
  assert_int_equal(waits_for(b, WAIT_IDLE).events + waits_for(c, WAIT_IDLE).events, 1);
}

/* The master holds it and works on `a`, while the worker comes from `b` and waits 6 ms. */
static void contend(uintptr_t lock, bool succeeds) {
  turn(master, 0);
  lock_acquired();
  turn(worker, 1);
  sample_on(b, 0);
  assert_true(lock_wait_begin(lock, AWAITING_LOCK));
  turn(master, 7);
  sample_on(a, 0);
  lock_releasing(lock);
  turn(worker, 7);
  lock_wait_end(lock, succeeds);
}

static void a_lock_blames_its_holder(void **state) {
  (void)state;
  contend(0x1000, true);
  assert_blamed(a, WAIT_LOCK, 6);
}

static void a_timeout_blames_nobody(void **state) {
  (void)state;
  uint64_t before = waits_for(0, WAIT_LOCK).amount;
  contend(0x2000, false);
  assert_int_equal(waits_for(0, WAIT_LOCK).amount - before, 6 * MILLISECOND);
}

static void work_before_a_lock_is_not_blamed_for_it(void **state) {
  (void)state;
  uint64_t before = waits_for(0, WAIT_LOCK).amount;
  turn(master, 0);
  sample_on(a, 0);
  lock_acquired();
  turn(worker, 1);
  assert_true(lock_wait_begin(0x3000, AWAITING_LOCK));
  turn(master, 2);
  lock_releasing(0x3000);
  turn(worker, 2);
  lock_wait_end(0x3000, true);
  assert_int_equal(waits_for(0, WAIT_LOCK).amount - before, MILLISECOND);
}

static void a_pause_is_no_part_of_a_wait(void **state) {
  (void)state;
  fork_at(0);
  arrive(worker, 1, b);
  pauses_set(true, start + 2 * MILLISECOND);
  pauses_set(false, start + 6 * MILLISECOND);
  arrive(master, 8, a);
  leave(worker, 8);
  assert_blamed(a, WAIT_BARRIER, 3);
}

static void receive(uint32_t array, uint64_t bytes, uint64_t nanoseconds) {
  struct message message = {TRANSFER_RECEIVE, WAIT_LATE_SENDER, array, .bytes = bytes};
  timing_count_completion(&message, (struct spell){.time = nanoseconds});
}

static void a_receive_waits_for_all_beyond_the_shortest_of_its_size(void **state) {
  (void)state;
  receive(a, 64, 1000);
  receive(a, 64, 5000);
  assert_int_equal(waits_for(a, WAIT_LATE_SENDER).amount, 4000);
  receive(a, 64, 400);
  receive(a, 1 << 20, 90000);
  assert_int_equal(waits_for(a, WAIT_LATE_SENDER).amount, 600 + 4600);
  assert_true(waits_for(a, WAIT_LATE_SENDER).estimated);
}

static void a_sender_that_is_always_late_is_seen(void **state) {
  (void)state;
  for (int i = 0; i < 3; i++) receive(a, 8, 10 * MILLISECOND);
  assert_in_range(waits_for(a, WAIT_LATE_SENDER).amount, 29 * MILLISECOND, 30 * MILLISECOND);
}

static void probes_wait_for_the_array_that_is_received_next(void **state) {
  (void)state;
  timing_hold_probe(1, (struct spell){.time = 2 * MILLISECOND});
  timing_hold_probe(1, (struct spell){.time = 3 * MILLISECOND});
  timing_release_probe(a);
  timing_release_probe(b);
  assert_blamed(a, WAIT_LATE_SENDER, 5);
  assert_blamed(b, WAIT_LATE_SENDER, 0);
}

#define TEST(name) cmocka_unit_test_setup(name, begin_team)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_barrier_blames_its_own_last_arrival),
      TEST(a_worker_waits_until_its_region_ends_and_idles_after),
      TEST(a_lock_blames_its_holder),
      TEST(a_timeout_blames_nobody),
      TEST(work_before_a_lock_is_not_blamed_for_it),
      TEST(a_pause_is_no_part_of_a_wait),
      TEST(a_receive_waits_for_all_beyond_the_shortest_of_its_size),
      TEST(a_sender_that_is_always_late_is_seen),
      TEST(probes_wait_for_the_array_that_is_received_next),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

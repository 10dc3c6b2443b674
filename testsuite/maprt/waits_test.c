/* How long each wait lasts and who is blamed. One thread plays a whole team, by a clock that the
 * tests set, so every figure is exact. */
#include "maprt/adaptors/mpi/timing.h"
#include "maprt/events/locks.h"
#include "maprt/events/regions.h"
#include "maprt/team/timeline.h"
#include "maprt/thread/pauses.h"
#include "testsuite/maprt/fixture.h"

#define MILLISECOND UINT64_C(1000000)

static uint64_t start;
static uint64_t now;
static struct thread *master, *worker, *third;
/* The contexts of three arrays that no earlier test has used. */
static uint32_t a, b, c;

uint64_t __wrap_clock_consult_system(struct clock *clock) {
  (void)clock;
  return now;
}

static struct thread *new_thread(void) {
  local.thread = NULL;
  struct thread *thread = thread_adopt();
  if (thread) thread->start_time = now;
  return thread;
}

static int begin_team(void **state) {
  (void)state;
  now = start = now + MILLISECOND;
  a = c + 1, b = c + 2, c += 3;
  master = new_thread();
  worker = new_thread();
  third = new_thread();
  return master && worker && third ? 0 : -1;
}

/* What follows is done by this thread, so many milliseconds into the test. */
static void turn(struct thread *thread, uint64_t milliseconds) {
  local.thread = thread;
  now = start + milliseconds * MILLISECOND;
}

/* The thread has worked on the array for so long, up to now. */
static void work_on(uint32_t array, uint64_t milliseconds) {
  timeline_add(local.thread, (struct cause){.instruction = 0x1000, .context = array}, now,
               milliseconds * MILLISECOND, true);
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

static void arrive(struct thread *thread, uint64_t milliseconds) {
  turn(thread, milliseconds);
  event_wait_begin(AT_BARRIER);
}

static void leave(struct thread *thread, uint64_t milliseconds) {
  turn(thread, milliseconds);
  event_wait_end();
}

static void work(struct thread *thread, uint64_t from, uint64_t to, uint32_t array) {
  turn(thread, to);
  work_on(array, to - from);
}

static void begin_waiting(struct thread *thread, uint64_t milliseconds, uintptr_t awaited,
                          enum activity activity) {
  turn(thread, milliseconds);
  assert_true(lock_wait_begin(awaited, activity));
}

static void end_waiting(struct thread *thread, uint64_t milliseconds, uintptr_t awaited,
                        bool succeeds) {
  turn(thread, milliseconds);
  lock_wait_end(awaited, succeeds);
}

/* The master is at the second barrier before the worker has woken from the first. */
static void a_barrier_blames_what_its_last_arrival_did_meanwhile(void **state) {
  (void)state;
  fork_at(0);
  work(master, 0, 10, c);
  arrive(worker, 10);
  work(master, 10, 70, a);
  work(master, 70, 80, b);
  arrive(master, 80);
  leave(master, 80);
  work(master, 80, 88, c);
  arrive(master, 88);
  leave(worker, 94);
  assert_blamed(a, WAIT_BARRIER, 72);
  assert_blamed(b, WAIT_BARRIER, 12);
  assert_blamed(c, WAIT_BARRIER, 0);
}

static void a_worker_waits_until_its_region_ends_and_idles_after(void **state) {
  (void)state;
  struct region *region = fork_at(0);
  turn(worker, 20);
  event_team_close();
  work(master, 0, 70, a);
  event_team_close();
  event_region_end(region);
  work(master, 70, 160, b);
  work(master, 160, 190, c);
  fork_at(190);
  assert_blamed(a, WAIT_BARRIER, 50);
  assert_blamed(b, WAIT_IDLE, 90);
  assert_blamed(c, WAIT_IDLE, 30);
  assert_int_equal(waits_for(b, WAIT_IDLE).events + waits_for(c, WAIT_IDLE).events, 1);
}

static void a_wait_that_a_task_ends_blames_its_maker(void **state) {
  (void)state;
  fork_at(0);
  work(worker, 0, 10, c);
  arrive(worker, 10);
  work(master, 0, 60, a);
  uint32_t task = event_task_create(NULL, NULL);
  turn(worker, 60);
  event_task_begin(task);
  assert_blamed(a, WAIT_BARRIER, 50);
}

static void a_wait_of_an_hour_is_shared_by_time(void **state) {
  (void)state;
  begin_waiting(worker, 0, 0x100, AWAITING_SIGNAL);
  for (uint64_t time = 0; time < 3600000; time += 400) {
    work(master, time, time + 300, a);
    work(master, time + 300, time + 400, b);
  }
  work(master, 3600000, 3600010, c);
  lock_signalling(0x100);
  end_waiting(worker, 3600010, 0x100, true);
  assert_in_range(waits_for(a, WAIT_CONDITION).amount / MILLISECOND, 2500000, 2900000);
  assert_in_range(waits_for(b, WAIT_CONDITION).amount / MILLISECOND, 700000, 1100000);
  assert_in_range(waits_for(c, WAIT_CONDITION).amount / MILLISECOND, 0, 20000);
}

static void a_chain_of_waiters_blames_the_one_that_works(void **state) {
  (void)state;
  begin_waiting(third, 0, 0x200, AWAITING_THREAD);
  begin_waiting(worker, 0, 0x300, AWAITING_SIGNAL);
  work(master, 0, 90, a);
  lock_signalling(0x300);
  end_waiting(worker, 90, 0x300, true);
  work(worker, 90, 100, b);
  lock_ending_thread(worker, 0x200);
  end_waiting(third, 100, 0x200, true);
  assert_blamed(a, WAIT_JOIN, 90);
  assert_blamed(b, WAIT_JOIN, 10);
}

static void a_late_thread_is_its_creators_fault(void **state) {
  (void)state;
  begin_waiting(worker, 0, 0x400, AWAITING_SIGNAL);
  work(third, 0, 80, c);
  work(master, 0, 80, a);
  third->creator = master;
  third->start_time = now + 1;
  work(third, 80, 100, b);
  lock_signalling(0x400);
  end_waiting(worker, 100, 0x400, true);
  assert_blamed(a, WAIT_CONDITION, 80);
  assert_blamed(b, WAIT_CONDITION, 20);
}

static void a_cause_that_is_blocked_unseen_blames_no_array(void **state) {
  (void)state;
  begin_waiting(worker, 0, 0x500, AWAITING_SIGNAL);
  work(master, 190, 200, a);
  lock_signalling(0x500);
  end_waiting(worker, 200, 0x500, true);
  assert_blamed(a, WAIT_CONDITION, 10);
}

static void timeouts_get_the_cause_of_the_wait_that_succeeds(void **state) {
  (void)state;
  uint64_t before = waits_for(0, WAIT_CONDITION).amount;
  for (uint64_t time = 0; time < 90; time += 30) {
    begin_waiting(worker, time, 0x600, AWAITING_SIGNAL);
    work(master, time, time + 30, a);
    end_waiting(worker, time + 30, 0x600, false);
  }
  assert_int_equal(waits_for(0, WAIT_CONDITION).amount - before, 90 * MILLISECOND);
  begin_waiting(worker, 90, 0x600, AWAITING_SIGNAL);
  work(master, 90, 100, b);
  lock_signalling(0x600);
  end_waiting(worker, 100, 0x600, true);
  assert_blamed(a, WAIT_CONDITION, 90);
  assert_blamed(b, WAIT_CONDITION, 10);
  assert_int_equal(waits_for(0, WAIT_CONDITION).amount, before);
}

static uint64_t seen_in_short_waits(uint32_t array) {
  return total_of(segment, (struct query){RECORD_CAUSE, ANY, array, ANY, WAIT_CONDITION}).amount;
}

static void short_waits_note_only_what_happens_in_them(void **state) {
  (void)state;
  for (uint64_t time = 0; time < 50; time += 5) {
    work(master, time, time + 3, a);
    begin_waiting(worker, time + 3, 0x700, AWAITING_SIGNAL);
    work(master, time + 3, time + 5, b);
    lock_signalling(0x700);
    end_waiting(worker, time + 5, 0x700, true);
  }
  assert_int_equal(seen_in_short_waits(a), 0);
  assert_int_equal(seen_in_short_waits(b), 20 * MILLISECOND);
}

/* The first holder takes an inner lock on the way, and goes on working once it has let go. */
static void a_lock_blames_each_holder_while_it_holds(void **state) {
  (void)state;
  work(master, 0, 10, c);
  lock_hold(0x1000);
  begin_waiting(worker, 10, 0x1000, AWAITING_LOCK);
  work(master, 10, 50, a);
  lock_hold(0x2000);
  work(master, 50, 60, a);
  lock_releasing(0x2000);
  lock_releasing(0x1000);
  work(third, 0, 60, c);
  lock_hold(0x1000);
  work(master, 60, 80, c);
  work(third, 60, 80, b);
  lock_releasing(0x1000);
  end_waiting(worker, 80, 0x1000, true);
  assert_blamed(a, WAIT_LOCK, 50);
  assert_blamed(b, WAIT_LOCK, 20);
}

static void a_lock_that_times_out_blames_its_holder(void **state) {
  (void)state;
  turn(master, 0);
  lock_hold(0x3000);
  begin_waiting(worker, 0, 0x3000, AWAITING_LOCK);
  work(master, 0, 60, a);
  end_waiting(worker, 60, 0x3000, false);
  assert_blamed(a, WAIT_LOCK, 60);
}

static void a_turn_waits_for_the_whole_iteration_before(void **state) {
  (void)state;
  begin_waiting(master, 0, ORDERED, AWAITING_LOCK);
  end_waiting(master, 0, ORDERED, true);
  begin_waiting(worker, 0, ORDERED, AWAITING_LOCK);
  work(master, 0, 50, a);
  lock_hold(ORDERED);
  work(master, 50, 60, b);
  lock_releasing(ORDERED);
  end_waiting(worker, 60, ORDERED, true);
  assert_blamed(a, WAIT_LOCK, 50);
  assert_blamed(b, WAIT_LOCK, 10);
}

static void a_pause_is_no_part_of_a_wait(void **state) {
  (void)state;
  fork_at(0);
  arrive(worker, 10);
  work(master, 10, 20, a);
  pauses_set(true, start + 20 * MILLISECOND);
  pauses_set(false, start + 60 * MILLISECOND);
  work(master, 60, 80, a);
  arrive(master, 80);
  leave(worker, 80);
  assert_blamed(a, WAIT_BARRIER, 30);
}

static void receive(uint32_t array, uint64_t bytes, uint64_t nanoseconds) {
  struct message message = {TRANSFER_RECEIVE, WAIT_LATE_SENDER, array, .bytes = bytes};
  timing_add_completion(&message, (struct time_spent){.time = nanoseconds}, true);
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
  timing_hold_probe(1, (struct time_spent){.time = 2 * MILLISECOND});
  timing_hold_probe(1, (struct time_spent){.time = 3 * MILLISECOND});
  timing_release_probe(a);
  timing_release_probe(b);
  assert_blamed(a, WAIT_LATE_SENDER, 5);
  assert_blamed(b, WAIT_LATE_SENDER, 0);
}

#define TEST(name) cmocka_unit_test_setup(name, begin_team)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_barrier_blames_what_its_last_arrival_did_meanwhile),
      TEST(a_worker_waits_until_its_region_ends_and_idles_after),
      TEST(a_wait_that_a_task_ends_blames_its_maker),
      TEST(a_wait_of_an_hour_is_shared_by_time),
      TEST(a_chain_of_waiters_blames_the_one_that_works),
      TEST(a_late_thread_is_its_creators_fault),
      TEST(a_cause_that_is_blocked_unseen_blames_no_array),
      TEST(timeouts_get_the_cause_of_the_wait_that_succeeds),
      TEST(short_waits_note_only_what_happens_in_them),
      TEST(a_lock_blames_each_holder_while_it_holds),
      TEST(a_lock_that_times_out_blames_its_holder),
      TEST(a_turn_waits_for_the_whole_iteration_before),
      TEST(a_pause_is_no_part_of_a_wait),
      TEST(a_receive_waits_for_all_beyond_the_shortest_of_its_size),
      TEST(a_sender_that_is_always_late_is_seen),
      TEST(probes_wait_for_the_array_that_is_received_next),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

/* Drives the runtime's shared tables from several threads at once, under ThreadSanitizer. A race
 * fails the program, and so does a total that is off by one. */
#include "maprt/adaptors/mpi/handles.h"
#include "maprt/counting/requests.h"
#include "maprt/counting/suballocations.h"
#include "maprt/events/heap.h"
#include "maprt/events/locks.h"
#include "maprt/events/names.h"
#include "maprt/events/regions.h"
#include "maprt/events/waits.h"
#include "maprt/sas/sas.h"
#include "maprt/team/timeline.h"
#include "testsuite/maprt/fixture.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

#define AREA(number) ((uintptr_t)(number) << 32)

enum { THREADS = 4, ROUNDS = 1500, ALL_ROUNDS = THREADS * ROUNDS, SLOTS = 24, HEADER = 16 };

/* ThreadSanitizer must see memory go and come, or it takes a new owner for a rival. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__wrap_system_reserve(size_t size) {
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
              0);
}

void __wrap_system_release(void *memory, size_t size) { munmap(memory, size); }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static pthread_barrier_t barrier;
static void (*play)(unsigned me, unsigned round);
static uint32_t slots[SLOTS];
static unsigned mistakes;

/* cmocka's assertions are for the main thread. */
static void expect(bool holds) { ADD(mistakes, !holds); }

static void end_thread(void) {
  struct thread *thread = runtime_enter();
  heap_settle(thread);
  wait_end(thread, clock_now(), (struct blocker){0});
  lock_ending_thread(thread, AREA(1));
  team_forget(thread);
  thread_end(thread, clock_now());
  runtime_leave();
}

static void *play_rounds(void *me) {
  expect(thread_adopt());
  pthread_barrier_wait(&barrier);
  for (unsigned round = 0; round < ROUNDS; round++) {
    play((uintptr_t)me, round);
    if (round % 61 == 0) sched_yield(); /* so that they mingle on one processor too */
  }
  end_thread();
  return NULL;
}

static void together(void (*each_round)(unsigned me, unsigned round)) {
  pthread_t threads[THREADS];
  play = each_round;
  mistakes = 0;
  for (int i = 0; i < SLOTS; i++) slots[i] = new_slot(0);
  pthread_barrier_init(&barrier, NULL, THREADS);
  for (uintptr_t i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, play_rounds, (void *)i);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  assert_int_equal(mistakes, 0);
  for (int loss = 0; loss < LOSS_KINDS; loss++) assert_int_equal(segment->losses[loss], 0);
}

static size_t count_entries(enum chunk_kind kind) {
  size_t count = 0;
  for (uint64_t at = sizeof *segment; at < segment->used;) {
    const struct segment_chunk *chunk = (const void *)((const char *)segment + at);
    count += chunk->kind == kind ? chunk->count : 0;
    at += chunk->size;
  }
  return count;
}

static void intern(unsigned me, unsigned round) {
  static uint32_t nodes[ROUNDS], names[ROUNDS];
  (void)me;
  call_at(0, slots[round % (SLOTS / 2)]);
  call_at(1, slots[SLOTS / 2 + round / (SLOTS / 2) % (SLOTS / 2)]);
  uint32_t node = sas_current(&local.probes), name = name_intern(NAME_PHASE, "phase", round);
  uint32_t first_node = 0, first_name = 0;
  expect(REPLACE(nodes[round], &first_node, node) || first_node == node);
  expect(REPLACE(names[round], &first_name, name) || first_name == name);
  expect(slots_hold(name_slot(name)) && context_of_name(name_slot(name), name));
}

static void each_node_name_and_context_is_made_once(void **state) {
  (void)state;
  together(intern);
  assert_int_equal(count_entries(CHUNK_NODES), SLOTS / 2 + SLOTS / 2 * (SLOTS / 2));
  assert_int_equal(count_entries(CHUNK_NAMES), ROUNDS);
  assert_int_equal(count_entries(CHUNK_CONTEXTS), ROUNDS);
}

static const size_t sizes[] = {16, 48, 400, 528, 3008, 70000};
enum { SIZES = sizeof sizes / sizeof *sizes, SHARED_CONTEXT_ROUNDS = 2 };

static uint32_t context_under(uint32_t slot) { return context_of_allocation(sas_child(0, slot)); }

/* The threads' blocks are neighbours, and so share cells of the address map. */
static void allocate(unsigned me, unsigned round) {
  size_t size = sizes[round % SIZES];
  uintptr_t block = AREA(2 + round % SIZES) + HEADER + me * (size + HEADER);
  uint32_t slot = slots[round / SIZES % SHARED_CONTEXT_ROUNDS ? me : THREADS];
  call_at(0, slot);
  heap_allocated((void *)block, size, NULL, context_under(slot));
  expect(shadow_find(block) == context_under(slot));
  expect(arrays_locate(local.thread, block + size - 1).owner == context_under(slot));
  context_uniform_size(context_under(slot));
  expect(heap_freeing((void *)block).owner == context_under(slot));
}

static void neighbours_keep_their_blocks_and_their_totals(void **state) {
  (void)state;
  together(allocate);
  uint64_t allocations = 0, bytes = 0;
  for (int i = 0; i <= THREADS; i++) {
    allocations += context_with_id(segment, context_under(slots[i]))->allocations;
    bytes += context_with_id(segment, context_under(slots[i]))->allocated_bytes;
  }
  assert_int_equal(allocations, ALL_ROUNDS);
  for (int i = 0; i < SIZES; i++) bytes -= sizes[i] * (ALL_ROUNDS / SIZES);
  assert_int_equal(bytes, 0);
}

static void carve(unsigned me, unsigned round) {
  size_t size = round % 2 ? 24 : 600;
  uint32_t context = context_of_suballocation(sas_child(0, slots[me]));
  uintptr_t begin = AREA(20 + round % 2) + (round % 8 * THREADS + me) * size;
  suballocations_add(local.thread, (struct extent){begin, size, context});
  expect(shadow_find(begin) == context && shadow_find(begin + size - 1) == context);
  context_observe(context_of_declaration(slots[THREADS], CONTEXT_STACK), round * THREADS + me);
}

static void neighbours_keep_their_suballocations(void **state) {
  (void)state;
  together(carve);
  assert_int_equal(context_with_id(segment, slot_contexts[slots[THREADS]])->peak_bytes,
                   ALL_ROUNDS - 1);
}

static struct __parlance_slot counter;

static void count(unsigned me, unsigned round) {
  call_at(0, slots[round % SLOTS]);
  request_finish((uintptr_t)&counter + __parlance_request_touch, AREA(30) + round + me, 1, 0);
}

static void no_count_is_lost(void **state) {
  (void)state;
  counter = open_slot(__parlance_trait_reads | __parlance_trait_writes);
  arrays_add_static(new_slot(0), AREA(30), 4096);
  together(count);
  struct query all = {RECORD_COUNT, counter.id, shadow_find(AREA(30)), ANY, ANY};
  assert_int_equal(total_of(segment, all).amount, ALL_ROUNDS);
}

enum { SAMPLE_NANOSECONDS = 2000000 };

/* As the sampler would, so that each thread has a cause of its own to tell. */
static void take_sample(unsigned me) {
  timeline_add(local.thread, (struct cause){.instruction = me + 1}, clock_now(), SAMPLE_NANOSECONDS,
               false);
}

/* A wait of no length has no record, and the threads' clocks are a little rough. */
static void let_time_pass(void) {
  for (uint64_t end = clock_now() + 20000; clock_now() < end;) continue;
}

static uint64_t waits_under(uint32_t slot, enum wait_kind kind) {
  return total_of(segment, (struct query){RECORD_WAIT, ANY, ANY, slot, kind}).events;
}

static void contend(unsigned me, unsigned round) {
  uintptr_t lock = AREA(40) + round % 3;
  call_at(0, slots[0]);
  expect(lock_wait_begin(lock, round % 2 ? AWAITING_LOCK : AWAITING_SIGNAL));
  let_time_pass();
  lock_wait_end(lock, true);
  lock_hold(lock);
  take_sample(me);
  lock_signalling(lock);
  lock_releasing(lock);
}

static void each_wait_for_a_lock_is_recorded(void **state) {
  (void)state;
  together(contend);
  assert_int_equal(waits_under(slots[0], WAIT_LOCK), ALL_ROUNDS / 2);
  assert_int_equal(waits_under(slots[0], WAIT_CONDITION), ALL_ROUNDS / 2);
}

static void work_in_team(unsigned me, unsigned round) {
  static struct region *region;
  if (round % 10) return;
  if (me == 0) {
    call_at(0, slots[0]);
    region = event_region_begin(NULL, NULL);
  }
  pthread_barrier_wait(&barrier);
  event_team_join(region, me);
  expect(sas_nodes[sas_current(&local.probes)].slot == slots[0]);
  call_at(1, slots[1]);
  take_sample(me);
  event_wait_begin(AT_BARRIER);
  let_time_pass();
  struct suspension suspended = event_task_begin(event_task_create(NULL, NULL));
  take_sample(me);
  event_task_end(suspended);
  let_time_pass();
  pthread_barrier_wait(&barrier);
  event_wait_end();
  take_sample(me);
  event_team_close();
  pthread_barrier_wait(&barrier);
  if (me == 0) event_region_end(region);
}

/* The task splits each wait in two. */
static void each_wait_of_a_team_is_recorded(void **state) {
  (void)state;
  together(work_in_team);
  assert_int_equal(waits_under(slots[1], WAIT_BARRIER), 2 * ALL_ROUNDS / 10);
}

static void *live_briefly(void *unused) {
  expect(thread_adopt());
  end_thread();
  return unused;
}

static void start_thread(unsigned me, unsigned round) {
  pthread_t thread;
  if (round % 50 != me) return;
  pthread_create(&thread, NULL, live_briefly, NULL);
  pthread_join(thread, NULL);
}

static void each_thread_gets_an_entry_and_leaves_its_state(void **state) {
  (void)state;
  size_t before = count_entries(CHUNK_THREADS);
  together(start_thread);
  assert_int_equal(count_entries(CHUNK_THREADS) - before, THREADS + ALL_ROUNDS / 50);
  assert_null(thread_at(1 + 2 * THREADS));
}

static void use_handles(unsigned me, unsigned round) {
  uintptr_t handle = round % 64 * THREADS + me;
  int ranks[] = {(int)round % 8, 1};
  struct channel channel = {.name = round, .job_ranks = handles_intern(ranks, sizeof ranks)};
  handles_put_channel(HANDLE_COMMUNICATOR, handle, &channel);
  expect(handles_get_channel(HANDLE_COMMUNICATOR, handle, &channel) && channel.name == round);
  expect(channel.job_ranks[0] == ranks[0]);
  struct request request = {.node = round};
  handles_put_request(handle, &request);
  expect(handles_get_request(handle, &request) && request.node == round);
  handles_drop_request(handle, request.serial);
  handles_get_request(handle + 1, &request);
  handles_drop(HANDLE_COMMUNICATOR, handle);
}

static void handles_keep_to_their_requests(void **state) {
  (void)state;
  struct request request;
  together(use_handles);
  for (uintptr_t handle = 0; handle < 64UL * THREADS; handle++)
    assert_false(handles_get_request(handle, &request));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_node_name_and_context_is_made_once),
      cmocka_unit_test(neighbours_keep_their_blocks_and_their_totals),
      cmocka_unit_test(neighbours_keep_their_suballocations),
      cmocka_unit_test(no_count_is_lost),
      cmocka_unit_test(each_wait_for_a_lock_is_recorded),
      cmocka_unit_test(each_wait_of_a_team_is_recorded),
      cmocka_unit_test(each_thread_gets_an_entry_and_leaves_its_state),
      cmocka_unit_test(handles_keep_to_their_requests)};
  heap_header_size = sizeof(size_t);
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

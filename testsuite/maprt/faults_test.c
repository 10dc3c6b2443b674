/* Real page faults, without perf's ring and with it. */
#include "maprt/events/heap.h"
#include "maprt/memory/fault_ring.h"
#include "maprt/memory/faults.h"
#include "testsuite/maprt/fixture.h"

#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGES = 1024, SIZE = PAGES * SYSTEM_PAGE };

static struct total faults_of_filling(void) {
  char *memory = system_reserve(SIZE);
  call_at(0, new_slot(0));
  heap_mapped(memory, SIZE, NULL, 0);
  for (size_t at = 0; at < SIZE; at += SYSTEM_PAGE) ((volatile char *)memory)[at] = 1;
  uintptr_t last = (uintptr_t)memory + SIZE - 1;
  struct extent array = arrays_locate(local.thread, last);
  faults_notice_write(local.thread, array, last);
  heap_unmapping(memory, SIZE);
  struct query middle = {RECORD_HEAT, SEGMENT_HEAT_BINS / 2, array.owner, ANY, HEAT_FIRST_TOUCH};
  assert_int_equal(total_of(segment, middle).amount, 1);
  return total_of(segment, (struct query){RECORD_FAULT, ANY, array.owner, ANY, ANY});
}

static void without_a_ring_they_go_to_the_array_written(void **state) {
  (void)state;
  struct total faults = faults_of_filling();
  assert_in_range(faults.amount, PAGES, PAGES + 1);
  assert_true(faults.estimated);
}

static void a_ring_is_exact_and_leaves_no_descriptor(void **state) {
  (void)state;
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1, .exclude_hv = 1};
  if (prctl(PR_GET_SECCOMP) > 0 || close((int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0))) {
    print_message("SKIP: perf events are forbidden, or system calls are filtered\n");
    skip();
  }
  int lowest = dup(0);
  close(lowest);
  perf_rings_allow();
  faults_expect(local.thread);
  assert_int_equal(dup(0), lowest);
  struct total faults = faults_of_filling();
  assert_in_range(faults.amount, PAGES, PAGES + 8);
  assert_false(faults.estimated);
}

static void a_child_does_not_read_its_parents_ring(void **state) {
  (void)state;
  if (syscall(SYS_fork) == 0) {
    faults_collect(local.thread);
    _exit(0);
  }
  int status = -1;
  wait(&status);
  assert_int_equal(status, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(without_a_ring_they_go_to_the_array_written),
                                     cmocka_unit_test(a_ring_is_exact_and_leaves_no_descriptor),
                                     cmocka_unit_test(a_child_does_not_read_its_parents_ring)};
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

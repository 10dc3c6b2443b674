// The operand decoder runs in a signal handler: it must not fault, change errno or use much stack.
#include "testsuite/stall/machine_code.h"
#include "testsuite/stall/sample.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static void code_may_touch_unreadable_pages(void **state) {
  (void)state;
  STOP_AT(4, STORE, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), A);
  STOP_AT(PAGE - 1, STORE, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), A);
  STOP_AT(0, "", STORE);
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void unreadable_code_blames_nothing_and_keeps_errno(void **state) {
  (void)state;
  STOP(NOP, NOP);
  const greg_t counters[] = {0, 1, -1, (greg_t)(code_page - 1), (greg_t)(code_page + PAGE)};
  for (size_t i = 0; i < sizeof counters / sizeof *counters; i++) {
    REGISTER(RIP) = counters[i];
    errno = EDOM;
    assert_int_equal(blamed_address(), NO_ADDRESS);
    assert_int_equal(errno, EDOM);
  }
}

// Only processors with protection keys keep such code from being read.
static void execute_only_code_is_survived(void **state) {
  (void)state;
  STOP(STORE, NOP);
  REGISTER(RDI) = A;
  if (mprotect(code_page, PAGE, PROT_EXEC) != 0) {
    print_message("SKIP: the kernel refuses execute-only pages\n");
    skip();
  }
  uintptr_t address = blamed_address();
  assert_true(address == NO_ADDRESS || address == A);
}

static void replayed_load_may_be_unreadable(void **state) {
  (void)state;
  STOP(LOAD_LOCAL LOAD_OVER_BASE, NOP);
  REGISTER(RBP) = (greg_t)(code_page + PAGE - 4);
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static uint64_t next_random(void) {
  static uint64_t seed = 1;
  seed = seed * UINT64_C(6364136223846793005) + 1;
  return seed >> 24;
}

static int random_samples_blamed;

static void sample_random_code(void) {
  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < PAGE; i++) code_page[i] = (uint8_t)next_random();
    for (int i = 0; i < PAGE; i++) {
      for (int r = 0; r < NGREG; r++) sample.uc_mcontext.gregs[r] = (greg_t)next_random();
      REGISTER(RIP) = (greg_t)(code_page + i);
      random_samples_blamed += blamed_address() != NO_ADDRESS;
    }
  }
}

static void random_code_is_survived_on_a_small_stack(void **state) {
  (void)state;
  enum { PAINT = 0xa5 };
  static uint8_t stack[1 << 16];
  STOP(NOP, NOP);
  blamed_address(); // Lazy binding takes a lot of stack; the runtime is linked without it.
  memset(stack, PAINT, sizeof stack);
  ucontext_t caller, sampler;
  getcontext(&sampler);
  sampler.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  sampler.uc_link = &caller;
  makecontext(&sampler, sample_random_code, 0);
  assert_int_equal(swapcontext(&caller, &sampler), 0);
  size_t untouched = 0;
  while (stack[untouched] == PAINT) untouched++;
  print_message("%zu bytes of stack\n", sizeof stack - untouched);
  assert_in_range(sizeof stack - untouched, 1, 6 << 10);
  assert_true(random_samples_blamed > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(code_may_touch_unreadable_pages),
      cmocka_unit_test(unreadable_code_blames_nothing_and_keeps_errno),
      cmocka_unit_test(execute_only_code_is_survived),
      cmocka_unit_test(replayed_load_may_be_unreadable),
      cmocka_unit_test(random_code_is_survived_on_a_small_stack),
  };
  return cmocka_run_group_tests(tests, map_code_page, NULL);
}

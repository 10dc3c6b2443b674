/* A probe's request, or a check's, leaves every register as it was, whichever path serves it. */
#include "maprt/checks/intervals.h"
#include "maprt/memory/arrays.h"
#include "maprt/thread/budget.h"
#include "maprt/unwind/code.h"
#include "testsuite/maprt/fixture.h"

enum { REGISTERS = 15, STACK = 1 << 28, STATIC = 1 << 29, ROUNDS = 1000 };

/* Each calls as a probe does, on a stack that is out of line, with register n holding n. It returns
 * how many still do. */
int request_survivors(unsigned long request, unsigned long value);
int check_survivors(unsigned long check, unsigned long callee);
__asm__(".pushsection .text\n"
        ".irp kind,request,check\n"
        "\\kind\\()_survivors:\n"
        ".irp name,rbx,rbp,r12,r13,r14,r15\n push %\\name\n.endr\n"
        "sub $131,%rsp; push $1; push %rsi; push %rdi\n"
        ".set .Ln,0\n"
        ".irp name,rax,rbx,rcx,rdx,rsi,rdi,rbp,r8,r9,r10,r11,r12,r13,r14,r15\n"
        " .set .Ln,.Ln+1; mov $.Ln,%\\name\n.endr\n"
        "call \\kind\\()_preserving; movq $0,(%rsp)\n"
        ".set .Ln,0\n"
        ".irp name,rax,rbx,rcx,rdx,rsi,rdi,rbp,r8,r9,r10,r11,r12,r13,r14,r15\n"
        " .set .Ln,.Ln+1; cmp $.Ln,%\\name; jne 1f; incq (%rsp); 1:\n.endr\n"
        "pop %rax; add $147,%rsp\n"
        ".irp name,r15,r14,r13,r12,rbp,rbx\n pop %\\name\n.endr\n"
        "ret\n"
        ".endr\n"
        ".popsection");

static void no_path_changes_a_register(void **state) {
  (void)state;
  static const uintptr_t addresses[] = {0, 0, STATIC, STATIC, STACK, STACK, STACK + 64, 4096};
  struct __parlance_slot slots[] = {open_slot(0), open_slot(0)};
  uint32_t call = new_slot(0);
  arrays_add_static(new_slot(0), STATIC, 4096);
  arrays_add_stack(local.thread, STACK, 4096);
  local.probes.stack_arrays[0] = (struct __parlance_stack_array){STACK, 64, new_slot(0)};
  local.probes.stack_array_count = 1;
  for (int i = 0; i < ROUNDS; i++) {
    call_at(0, call);
    assert_int_equal(request_survivors((uintptr_t)slots, addresses[i % 8]), REGISTERS);
    local.probes.tallies[0] = (struct __parlance_tally){addresses[i % 8], 1};
    local.probes.tallies[1] = (struct __parlance_tally){addresses[i / 8 % 8], 1};
    assert_int_equal(request_survivors((uintptr_t)slots + __parlance_request_tally, 2), REGISTERS);
  }
  assert_int_equal(total_of(segment, (struct query){RECORD_COUNT, ANY, ANY, call, ANY}).amount,
                   3 * ROUNDS);
}

/* Often enough for it to get a countdown. */
static void no_check_changes_a_register(void **state) {
  (void)state;
  struct __parlance_check check = {.id = new_slot(0)};
  intervals_open(&check);
  budget_set("0.000001", NULL);
  for (int i = 0; i < 100 * ROUNDS; i++) {
    --*(long *)((char *)__builtin_thread_pointer() + check.offset);
    assert_int_equal(check_survivors((uintptr_t)&check, __parlance_callee_unknown), REGISTERS);
  }
  assert_true(has_clean_code);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_path_changes_a_register),
      cmocka_unit_test(no_check_changes_a_register),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

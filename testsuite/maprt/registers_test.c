/* A probe's request leaves every register as it was, whichever path serves it. */
#include "maprt/counting/throttling.h"
#include "maprt/memory/arrays.h"
#include "testsuite/maprt/fixture.h"

enum { REGISTERS = 15, STACK = 1 << 28, STATIC = 1 << 29, ROUNDS = 1000 };

/* Makes a request as a probe does, on a stack that is out of line, with register n holding n.
 * Returns how many still do. */
int count_survivors(unsigned long request, unsigned long value);
__asm__(".pushsection .text\n"
        "count_survivors:\n"
        ".irp name,rbx,rbp,r12,r13,r14,r15\n push %\\name\n.endr\n"
        "sub $3,%rsp; push %rsi; push %rdi\n"
        ".set .Ln,0\n"
        ".irp name,rax,rbx,rcx,rdx,rsi,rdi,rbp,r8,r9,r10,r11,r12,r13,r14,r15\n"
        " .set .Ln,.Ln+1; mov $.Ln,%\\name\n.endr\n"
        "call request_preserving; movq $0,(%rsp)\n"
        ".set .Ln,0\n"
        ".irp name,rax,rbx,rcx,rdx,rsi,rdi,rbp,r8,r9,r10,r11,r12,r13,r14,r15\n"
        " .set .Ln,.Ln+1; cmp $.Ln,%\\name; jne 1f; incq (%rsp); 1:\n.endr\n"
        "pop %rax; add $11,%rsp\n"
        ".irp name,r15,r14,r13,r12,rbp,rbx\n pop %\\name\n.endr\n"
        "ret\n"
        ".popsection");

static void no_path_changes_a_register(void **state) {
  (void)state;
  static const uintptr_t addresses[] = {0, 0, STATIC, STATIC, STACK, STACK, STACK + 64, 4096};
  struct __parlance_slot slots[2];
  for (int i = 0; i < 2; i++)
    slots[i] = (struct __parlance_slot){throttling_open_offset(), new_slot(0)};
  uint32_t call = new_slot(0);
  arrays_add_static(new_slot(0), STATIC, 4096);
  arrays_add_stack(local.thread, STACK, 4096);
  local.probes.stack_arrays[0] = (struct __parlance_stack_array){STACK, 64, new_slot(0)};
  local.probes.stack_array_count = 1;
  for (int i = 0; i < ROUNDS; i++) {
    call_at(0, call);
    assert_int_equal(count_survivors((uintptr_t)slots, addresses[i % 8]), REGISTERS);
    local.probes.tallies[0] = (struct __parlance_tally){addresses[i % 8], 1};
    local.probes.tallies[1] = (struct __parlance_tally){addresses[i / 8 % 8], 1};
    assert_int_equal(count_survivors((uintptr_t)slots + __parlance_request_tally, 1 << 8 | 2),
                     REGISTERS);
  }
  assert_int_equal(total_of(segment, (struct query){RECORD_COUNT, ANY, ANY, call, ANY}).amount,
                   3 * ROUNDS);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(no_path_changes_a_register)};
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}

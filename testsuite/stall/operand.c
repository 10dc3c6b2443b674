// Which address the operand decoder blames, for given code and registers.
#include "testsuite/stall/machine_code.h"
#include "testsuite/stall/sample.h"

enum { SIGN_FLAG = 1 << 7, RESUME_FLAG = 1 << 16 };

static void previous_instruction_is_blamed(void **state) {
  (void)state;
  STOP(LOAD_INDEXED, MULTIPLY_FUSED);
  REGISTER(RSI) = A;
  REGISTER(RCX) = 3;
  REGISTER(RDI) = B;
  assert_int_equal(blamed_address(), A + 24);
}

static void every_form_of_access_counts(void **state) {
  (void)state;
  STOP(MULTIPLY_FUSED, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), A + 8);
  STOP(STORE, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), A);
  STOP(LOCKED_ADD, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), A);
  STOP(VECTOR_FMA, NOP);
  REGISTER(RSI) = A;
  assert_int_equal(blamed_address(), A + 32);
  STOP(EVEX_LOAD, NOP);
  REGISTER(RSI) = A;
  assert_int_equal(blamed_address(), A + 128);
}

static void globals_and_thread_locals_are_found(void **state) {
  (void)state;
  STOP(LOAD_RIP, NOP);
  assert_int_equal(blamed_address(), REGISTER(RIP) + 256);
  STOP(LOAD_FS, NOP);
  assert_int_equal(blamed_address(), (uintptr_t)__builtin_thread_pointer() - 16);
}

static void naming_memory_is_no_access(void **state) {
  (void)state;
  STOP(LEA WIDE_NOP PREFETCH PUSH, NOP);
  REGISTER(RSI) = A;
  REGISTER(RSP) = B;
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void slow_work_hides_earlier_accesses(void **state) {
  (void)state;
  STOP(STORE DIVIDE, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
  STOP(STORE CALL, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
  STOP(STORE SYSCALL, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
  STOP(STORE NOP NOP NOP NOP, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void increments_are_undone(void **state) {
  (void)state;
  STOP(LOAD_INDEXED STEP_RCX COMPARE, NOP);
  REGISTER(RSI) = A;
  REGISTER(RCX) = 4;
  assert_int_equal(blamed_address(), A + 24);
  STOP(STORE STEP_RDI BACK_RDI, NOP);
  REGISTER(RDI) = B;
  REGISTER(RDX) = 4096;
  assert_int_equal(blamed_address(), B + 64 - 4096);
}

static void lost_pointer_blames_nothing(void **state) {
  (void)state;
  STOP(STORE CLEAR_RDI, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
  STOP(LOAD_OVER_BASE, NOP);
  REGISTER(RAX) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void pointer_chase_blames_the_next_node(void **state) {
  (void)state;
  STOP(NEXT_NODE, NOP);
  REGISTER(RAX) = A;
  assert_int_equal(blamed_address(), A);
}

static void lost_index_leaves_the_base(void **state) {
  (void)state;
  STOP(LOAD_OVER_INDEX, NOP);
  REGISTER(RSI) = A;
  REGISTER(RCX) = B;
  assert_int_equal(blamed_address(), A);
}

static void overwritten_index_is_loaded_again(void **state) {
  (void)state;
  int32_t index = -5;
  STOP(LOAD_INDEX LOAD_OVER_INDEX, NOP);
  REGISTER(RSI) = A;
  REGISTER(RCX) = B;
  REGISTER(RDI) = (greg_t)&index;
  assert_int_equal(blamed_address(), A - 24);
}

static void overwritten_base_is_replayed(void **state) {
  (void)state;
  uint64_t local = A;
  STOP(LOAD_LOCAL ADD_OFFSET LOAD_OVER_BASE, NOP);
  REGISTER(RBP) = (greg_t)&local;
  REGISTER(RDX) = 40;
  REGISTER(RAX) = B;
  assert_int_equal(blamed_address(), A + 40);
}

static void loop_head_follows_the_loop_end(void **state) {
  (void)state;
  STOP(MULTIPLY_FUSED, DIVIDE LOAD_INDEXED STEP_RCX COMPARE JNE "\xef");
  REGISTER(RSI) = A;
  REGISTER(RCX) = 1;
  REGISTER(RDI) = B;
  assert_int_equal(blamed_address(), A);
}

static void branch_target_follows_its_comparison_only_if_taken(void **state) {
  (void)state;
  STOP(COMPARE_MEMORY JL "\x04" DIVIDE, NOP);
  REGISTER(RSI) = A;
  REGISTER(EFL) = SIGN_FLAG;
  assert_int_equal(blamed_address(), A);
  STOP(COMPARE_MEMORY JL "\x04" DIVIDE, NOP);
  REGISTER(RSI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void code_before_a_jump_did_not_run(void **state) {
  (void)state;
  STOP(STORE JMP "\x10", NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void bytes_of_a_constant_are_no_instruction(void **state) {
  (void)state;
  STOP(STORE DIVIDE HIDDEN_LOAD, NOP);
  REGISTER(RDI) = A;
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void page_fault_blames_the_faulting_instruction(void **state) {
  (void)state;
  STOP(LOAD_INDEXED, STORE);
  REGISTER(RSI) = A;
  REGISTER(RDI) = B;
  REGISTER(EFL) = RESUME_FLAG;
  assert_int_equal(blamed_address(), B);
  STOP(LOAD_INDEXED, PUSH);
  REGISTER(RSI) = A;
  REGISTER(EFL) = RESUME_FLAG;
  assert_int_equal(blamed_address(), NO_ADDRESS);
}

static void gather_blames_its_first_lane(void **state) {
  (void)state;
  struct _libc_fpstate vectors = {._xmm[3].element = {7, 1}};
  STOP(GATHER, NOP);
  REGISTER(RSI) = A;
  sample.uc_mcontext.fpregs = &vectors;
  assert_int_equal(blamed_address(), A + 56);
  STOP(GATHER_POINTERS, NOP);
  sample.uc_mcontext.fpregs = &vectors;
  assert_int_equal(blamed_address(), 0x100000007);
  STOP(GATHER, NOP);
  REGISTER(RSI) = A;
  assert_int_equal(blamed_address(), A);
}

static void fill_is_blamed_during_and_after(void **state) {
  (void)state;
  STOP(LOAD_INDEXED, REP_STOS);
  REGISTER(RSI) = A;
  REGISTER(RDI) = B;
  REGISTER(RCX) = 9;
  assert_int_equal(blamed_address(), B);
  STOP(REP_STOS, NOP);
  REGISTER(RDI) = B;
  assert_int_equal(blamed_address(), B - 8);
}

static void copy_is_shared_between_its_arrays(void **state) {
  (void)state;
  int on_source = 0;
  STOP(NOP, REP_MOVS);
  REGISTER(RCX) = 1;
  for (uintptr_t done = 0; done < 64000; done += 64) {
    REGISTER(RSI) = A + (greg_t)done;
    REGISTER(RDI) = B + (greg_t)done;
    uintptr_t address = blamed_address();
    assert_true(address == A + done || address == B + done);
    on_source += address < B;
  }
  assert_in_range(on_source, 450, 550);
}

// Copies between a small buffer and ever new parts of a large array, and checks who is blamed.
static void expect_sweep_blamed(int sweeping, int buffer) {
  STOP(NOP, REP_MOVS);
  REGISTER(RCX) = 1;
  greg_t *saved = sample.uc_mcontext.gregs;
  for (greg_t turn = 0; turn < 20; turn++) {
    saved[sweeping] = A + (turn << 22);
    saved[buffer] = B + turn % 3 * 4096;
    uintptr_t address = blamed_address();
    if (turn > 0) assert_int_equal(address, saved[sweeping]);
  }
}

static void copy_spares_a_reused_buffer(void **state) {
  (void)state;
  expect_sweep_blamed(REG_RSI, REG_RDI);
  expect_sweep_blamed(REG_RDI, REG_RSI);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(previous_instruction_is_blamed),
      cmocka_unit_test(every_form_of_access_counts),
      cmocka_unit_test(globals_and_thread_locals_are_found),
      cmocka_unit_test(naming_memory_is_no_access),
      cmocka_unit_test(slow_work_hides_earlier_accesses),
      cmocka_unit_test(increments_are_undone),
      cmocka_unit_test(lost_pointer_blames_nothing),
      cmocka_unit_test(pointer_chase_blames_the_next_node),
      cmocka_unit_test(lost_index_leaves_the_base),
      cmocka_unit_test(overwritten_index_is_loaded_again),
      cmocka_unit_test(overwritten_base_is_replayed),
      cmocka_unit_test(loop_head_follows_the_loop_end),
      cmocka_unit_test(branch_target_follows_its_comparison_only_if_taken),
      cmocka_unit_test(code_before_a_jump_did_not_run),
      cmocka_unit_test(bytes_of_a_constant_are_no_instruction),
      cmocka_unit_test(page_fault_blames_the_faulting_instruction),
      cmocka_unit_test(gather_blames_its_first_lane),
      cmocka_unit_test(fill_is_blamed_during_and_after),
      cmocka_unit_test(copy_is_shared_between_its_arrays),
      cmocka_unit_test(copy_spares_a_reused_buffer),
  };
  return cmocka_run_group_tests(tests, map_code_page, NULL);
}

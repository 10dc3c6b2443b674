/* Finds calls by their return addresses, and by sweeping over a function. */
#include "nvmodel/binary/code/callees.h"

#include "nvmodel/binary/code/constants.h"
#include "nvmodel/binary/code/offset_table.h"
#include "nvmodel/modules/unit.h"

enum { DIRECT_CALL = 5, SHORTEST_CALL = 2, LONGEST_CALL = 9 };

/* Code cannot be decoded backwards, so a direct call counts only if it leads to a function. Other
 * calls have a target only at the address where they truly start. */
static uint64_t callee_before(struct plain_binary *binary, uint64_t return_address) {
  const struct machine_code *code = plain_binary_code(binary);
  struct instruction call = machine_code_at(code, return_address - DIRECT_CALL);
  uint64_t first, last;
  if (call.operation == OPERATION_CALL && call.next == return_address &&
      machine_code_function(code, call.target, &first, &last))
    return call.target;
  for (uint64_t length = SHORTEST_CALL; length <= LONGEST_CALL; length++) {
    call = constants_instruction(plain_binary_constants(binary), return_address - length);
    if (call.operation == OPERATION_CALL && call.next == return_address && call.target)
      return call.target;
  }
  return 0;
}

uint64_t callee_of(const struct call *call) { return callee_before(call->binary, call->address); }

/* The callee is a slot, or a stub that jumps through one, perhaps after an `endbr64`. */
const char *callee_symbol(const struct call *call) {
  const struct machine_code *code = plain_binary_code(call->binary);
  uint64_t callee = callee_of(call);
  struct instruction stub = machine_code_at(code, callee);
  if (stub.operation == OPERATION_OTHER) stub = machine_code_at(code, stub.next);
  bool is_stub = stub.operation == OPERATION_JUMP && stub.to.is_memory;
  return offset_table_symbol(call->binary->module->file,
                             is_stub ? (uint64_t)stub.to.offset : callee);
}

static GArray *find_transfers(struct plain_binary *binary, uint64_t address, uint64_t target,
                              bool are_calls) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  uint64_t at, last;
  if (!target || !machine_code_function(plain_binary_code(binary), address, &at, &last))
    return found;
  while (at <= last) {
    struct instruction instruction = constants_instruction(plain_binary_constants(binary), at);
    at = instruction.next;
    if (instruction.target == target && (instruction.operation == OPERATION_CALL) == are_calls)
      g_array_append_val(found, instruction.next);
  }
  return found;
}

GArray *calls_beside(const struct call *call, uint64_t callee) {
  return find_transfers(call->binary, call->address - 1, callee, true);
}

uint64_t tail_call_between(uint64_t return_address, const struct call *inner) {
  uint64_t first, last, callee = callee_before(inner->binary, return_address);
  if (!machine_code_function(plain_binary_code(inner->binary), inner->address - 1, &first, &last) ||
      callee == first)
    return 0;
  g_autoptr(GArray) jumps = find_transfers(inner->binary, callee, first, false);
  return jumps->len == 1 ? g_array_index(jumps, uint64_t, 0) : 0;
}

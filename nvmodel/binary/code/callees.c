/* Finds calls by their return addresses, and by sweeping over a function. */
#include "nvmodel/binary/code/callees.h"

/* Code cannot be decoded backwards, so a direct call counts only if it leads to a function. Other
 * calls have a target only at the address where they truly start. */
uint64_t callee_of(struct constants *constants, uint64_t call) {
  struct instruction found = machine_code_at(constants->code, call - processor.direct_call);
  uint64_t first, last;
  if (found.operation == OPERATION_CALL && found.next == call &&
      machine_code_function(constants->code, found.target, &first, &last))
    return found.target;
  for (uint64_t length = processor.shortest_call; length <= processor.longest_call; length++) {
    found = constants_instruction(constants, call - length);
    if (found.operation == OPERATION_CALL && found.next == call && found.target)
      return found.target;
  }
  return 0;
}

static GArray *find_transfers(struct constants *constants, uint64_t address, uint64_t target,
                              bool are_calls) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  uint64_t at, last;
  if (!target || !machine_code_function(constants->code, address, &at, &last)) return found;
  while (at <= last) {
    struct instruction instruction = constants_instruction(constants, at);
    at = instruction.next;
    if (instruction.target == target && (instruction.operation == OPERATION_CALL) == are_calls)
      g_array_append_val(found, instruction.next);
  }
  return found;
}

GArray *calls_beside(struct constants *constants, uint64_t call, uint64_t callee) {
  return find_transfers(constants, call - 1, callee, true);
}

uint64_t tail_call_between(struct constants *constants, uint64_t outer, uint64_t inner) {
  uint64_t first, last, callee = callee_of(constants, outer);
  if (!machine_code_function(constants->code, inner - 1, &first, &last) || callee == first)
    return 0;
  g_autoptr(GArray) jumps = find_transfers(constants, callee, first, false);
  return jumps->len == 1 ? g_array_index(jumps, uint64_t, 0) : 0;
}

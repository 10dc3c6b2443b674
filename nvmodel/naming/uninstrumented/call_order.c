/* The optimiser moves and copies blocks, so the order is that of control, not of addresses. */
#include "nvmodel/naming/uninstrumented/call_order.h"

#include "nvmodel/binary/code/callees.h"
#include "nvmodel/containers/for_each.h"

enum { MAX_INSTRUCTIONS = 1000 };

static bool is_in_statement(const struct call *call, uint64_t return_address) {
  g_autoptr(GArray) frames = debug_info_frames(call->module->debug_info, return_address - 1);
  const struct debug_frame *frame = (void *)frames->data;
  debug_info_enter(call->module->debug_info);
  return frames->len && frame->entry == call->frame.entry && frame->line == call->frame.line &&
         frame->column == call->frame.column;
}

/* The return address of the nearest call of `callee` that control reaches without another call;
 * zero if there is none. */
static uint64_t next_call(struct constants *code, uint64_t start, uint64_t callee) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  g_array_append_val(queue, start);
  for (unsigned i = 0; i < MIN(queue->len, MAX_INSTRUCTIONS); i++) {
    uint64_t address = g_array_index(queue, uint64_t, i);
    if (!g_hash_table_add(seen, GSIZE_TO_POINTER(address))) continue;
    struct instruction step = constants_instruction(code, address);
    bool branches = step.operation == OPERATION_BRANCH;
    if (step.operation == OPERATION_CALL && step.target == callee) return step.next;
    if (branches || step.operation < OPERATION_CALL) g_array_append_val(queue, step.next);
    if (branches || step.operation == OPERATION_JUMP) g_array_append_val(queue, step.target);
  }
  return 0;
}

/* How many steps the links lead from an address, up to `limit`. */
static int length_of_chain(GHashTable *links, uint64_t address, int limit) {
  int length = 0;
  for (void *at = GSIZE_TO_POINTER(address);
       length < limit && (at = g_hash_table_lookup(links, at));)
    length++;
  return length;
}

int call_order(const struct call *call, int count) {
  struct constants *code = module_constants(call->module);
  uint64_t callee = callee_of(code, call->address);
  g_autoptr(GArray) calls = calls_beside(code, call->address, callee);
  g_autoptr(GHashTable) later = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
  FOR_EACH(uint64_t, address, calls) {
    uint64_t next = is_in_statement(call, *address) ? next_call(code, *address, callee) : 0;
    if (!next || !is_in_statement(call, next)) continue;
    g_hash_table_insert(later, GSIZE_TO_POINTER(*address), GSIZE_TO_POINTER(next));
    g_hash_table_insert(earlier, GSIZE_TO_POINTER(next), GSIZE_TO_POINTER(*address));
  }
  int before = length_of_chain(earlier, call->address, count);
  return before + 1 + length_of_chain(later, call->address, count) == count ? before : -1;
}

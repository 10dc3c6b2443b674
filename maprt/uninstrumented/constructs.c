/* Tells from its machine code whether a construct has probes. */
#include "maprt/uninstrumented/constructs.h"

#include "maprt/arch/machine_code.h"
#include "maprt/counting/units.h"
#include "maprt/sas/addresses.h"
#include "maprt/unwind/callers.h"

static enum code_owner owner_at(uintptr_t instruction) {
  struct code_facts facts = code_at(instruction);
  if (facts.owner != CODE_INSTRUMENTED) return facts.owner;
  struct span_of_memory function = code_function_at(instruction);
  facts.owner = !function.end || machine_code_has_probes(function, units_hold) ? CODE_PROBED
                                                                               : CODE_BESIDE_PROBES;
  code_remember(instruction, facts);
  return facts.owner;
}

bool construct_is_in_probed_code(uintptr_t instruction) {
  return owner_at(instruction) == CODE_PROBED;
}

static bool has_no_probes(struct construct construct) {
  enum code_owner body = construct.body ? owner_at((uintptr_t)construct.body) : CODE_LIBRARY;
  if (body == CODE_UNINSTRUMENTED) return true;
  if (!construct.caller || body == CODE_PROBED) return false;
  enum code_owner caller = owner_at((uintptr_t)construct.caller - 1);
  return caller == CODE_UNINSTRUMENTED || caller == CODE_BESIDE_PROBES;
}

uint32_t construct_enter(struct thread *thread, struct construct construct) {
  if (!has_no_probes(construct)) return 0;
  if (!PEEK(has_uninstrumented_code)) POKE(has_uninstrumented_code, true);
  uintptr_t address = construct.body ? (uintptr_t)construct.body : (uintptr_t)construct.caller - 1;
  uint32_t slot =
      address_slot(ADDRESS_REGION, address, construct.kind + (construct.body ? REGION_BY_BODY : 0));
  uint32_t node = sas_child(callers_unwound_node(thread, FOR_UNINSTRUMENTED_CODE), slot);
  if (slot)
    records_add(&thread->records, (struct segment_record){RECORD_COUNT, .node = node,
                                                          .count = {slot, .executions = 1}});
  return node;
}

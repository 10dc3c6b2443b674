/* A stack of the kernel's is a node, as the program's is. */
#include "maprt/perf/perf_records.h"

#include "maprt/arch/stall.h"
#include "maprt/memory/contexts.h"
#include "maprt/sas/addresses.h"
#include "maprt/sas/sas.h"

/* A return address may lie just past its function. Functions are aligned, and only they are wanted,
 * so the innermost address is rounded to save nodes. */
uint32_t perf_kernel_node(const uint64_t *stack, size_t depth) {
  enum { FUNCTION_ALIGNMENT = 16 };
  uint32_t node = 0;
  while (depth-- > 0) {
    uint64_t address = depth ? stack[depth] - 1 : stack[0] & -(uint64_t)FUNCTION_ALIGNMENT;
    node = sas_child(node, address_slot(ADDRESS_KERNEL, address, 0));
  }
  return node;
}

/* A symbol may hold several arrays, which only the merge can tell apart. */
static void add(struct thread *thread, struct segment_record key, struct sample_place place,
                uint64_t amount) {
  key.node = place.node;
  key.context = place.context;
  key.any.key = place.instruction;
  struct segment_record *record = context_is_symbol(place.context)
                                      ? records_find_for_offset(&thread->side_records, key)
                                      : records_find(&thread->side_records, key);
  if (!record) return;
  record->any.events++;
  record->any.amount += amount;
  *(key.kind == RECORD_KERNEL ? &record->kernel.offset : &record->counter.offset) = place.offset;
}

void perf_record_kernel(struct thread *thread, struct sample_place place, uint32_t stack,
                        uint64_t time) {
  add(thread,
      (struct segment_record){RECORD_KERNEL, .kernel_entry = place.entry, .object = place.file,
                              .cause_node = stack},
      place, time);
}

void perf_record_counter(struct thread *thread, struct sample_place place, uint32_t name,
                         uint64_t events) {
  add(thread, (struct segment_record){RECORD_COUNTER, .object = name}, place, events);
}

enum kernel_entry kernel_entry_at(const ucontext_t *machine) {
  if (is_in_system_call(machine)) return KERNEL_FOR_CALL;
  return is_resuming(machine) ? KERNEL_FOR_FAULT : KERNEL_FOR_INTERRUPT;
}

uintptr_t perf_sample_data(const struct perf_sample *sample) {
  uintptr_t address = sample->address;
  enum stall_access access;
  return address || stall_access(&sample->machine, &address, &access) ? address : 0;
}

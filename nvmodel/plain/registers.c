/* Runs instructions on symbolic values: an origin and an offset. */
#include "nvmodel/plain/registers.h"

/* rbx, rbp, rsp and r12 to r15. */
static const uint64_t saved_over_calls = 0xF0C8;

static struct value fresh(struct registers *registers) {
  return (struct value){.origin = ++registers->origins};
}

static void forget(struct registers *registers, uint64_t which) {
  for (int i = 0; i < REGISTERS; i++)
    if (which >> i & 1) registers->values[i] = fresh(registers);
}

void registers_start(struct registers *registers) {
  *registers = (struct registers){.origins = ORIGIN_RESULT};
  forget(registers, UINT64_MAX);
  registers->values[RAX] = (struct value){.origin = ORIGIN_RESULT};
}

struct value registers_address(const struct registers *registers, const struct operand *operand) {
  struct value address =
      operand->base == NO_REGISTER ? (struct value){0} : registers->values[operand->base];
  address.offset = (int64_t)((uint64_t)address.offset + operand->offset);
  if (operand->index == NO_REGISTER) return address;
  struct value index = registers->values[operand->index];
  if (index.origin == ORIGIN_ZERO && !index.index)
    return (struct value){ORIGIN_ZERO, (int64_t)((uint64_t)index.offset + operand->offset),
                          address.origin};
  address.index = index.origin;
  return address;
}

const struct value *registers_slot(const struct registers *registers, struct value address) {
  for (unsigned i = 0; i < registers->slot_count; i++) {
    const struct value *known = &registers->slots[i].address;
    if (known->origin == address.origin && known->offset == address.offset &&
        known->index == address.index)
      return &registers->slots[i].content;
  }
  return NULL;
}

static struct value store(struct registers *registers, struct value address, struct value content) {
  struct value *slot = (struct value *)registers_slot(registers, address);
  if (slot)
    *slot = content;
  else if (registers->slot_count < MAX_SLOTS)
    registers->slots[registers->slot_count++] = (struct slot){address, content};
  return content;
}

static struct value read_operand(struct registers *registers, const struct operand *operand) {
  if (!operand->is_memory)
    return operand->base == NO_REGISTER ? fresh(registers) : registers->values[operand->base];
  struct value address = registers_address(registers, operand);
  const struct value *known = registers_slot(registers, address);
  return known ? *known : store(registers, address, fresh(registers));
}

void registers_step(struct registers *registers, const struct instruction *instruction) {
  enum operation operation = instruction->operation;
  const struct operand *to = &instruction->to;
  if (operation != OPERATION_MOVE && operation != OPERATION_ADDRESS) {
    forget(registers, operation == OPERATION_CALL ? ~saved_over_calls : instruction->written);
    return;
  }
  struct value value = operation == OPERATION_MOVE
                           ? read_operand(registers, &instruction->from)
                           : registers_address(registers, &instruction->from);
  if (to->is_memory) {
    struct value address = registers_address(registers, to);
    if (value_is_result(value) || registers_slot(registers, address))
      store(registers, address, value);
    return;
  }
  forget(registers, instruction->written);
  if (to->base != NO_REGISTER) registers->values[to->base] = value;
}

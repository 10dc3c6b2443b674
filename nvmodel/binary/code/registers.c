/* Runs instructions on symbolic values: an origin and an offset. */
#include "nvmodel/binary/code/registers.h"

/* Kept free for the places that the result is stored in. */
enum { RESULT_CELLS = 16 };

static struct value fresh(struct registers *registers) {
  return (struct value){.origin = ++registers->origins};
}

static void forget(struct registers *registers, uint64_t which) {
  for (int i = 0; i < REGISTERS; i++)
    if (which >> i & 1) registers->values[i] = fresh(registers);
}

struct registers registers_unknown(const struct machine_code *code) {
  struct registers registers = {.code = code, .origins = ORIGIN_UNKNOWN};
  for (int i = 0; i < REGISTERS; i++) registers.values[i].origin = ORIGIN_UNKNOWN;
  return registers;
}

void registers_tell_apart(struct registers *registers) {
  for (int i = 0; i < REGISTERS; i++)
    if (registers->values[i].origin == ORIGIN_UNKNOWN) registers->values[i] = fresh(registers);
}

/* A constant is taken for the start of an array, and anything else for an index into it. */
static struct value sum_of(struct value base, struct value index) {
  int64_t offset = (int64_t)((uint64_t)base.offset + index.offset);
  if (index.origin != ORIGIN_ZERO) return (struct value){base.origin, base.offset, index.origin};
  if (base.origin != ORIGIN_ZERO) return (struct value){ORIGIN_ZERO, offset, base.origin};
  return (struct value){ORIGIN_ZERO, offset, base.index ? base.index : index.index};
}

struct value registers_address(const struct registers *registers, const struct operand *operand) {
  struct value address =
      operand->base == NO_REGISTER ? (struct value){0} : registers->values[operand->base];
  address.offset = (int64_t)((uint64_t)address.offset + operand->offset);
  return operand->index == NO_REGISTER ? address
                                       : sum_of(address, registers->values[operand->index]);
}

const struct value *registers_cell(const struct registers *registers, struct value address) {
  for (unsigned i = 0; i < registers->cell_count; i++)
    if (values_are_equal(registers->cells[i].address, address)) return &registers->cells[i].content;
  return NULL;
}

static struct value store(struct registers *registers, struct value address, struct value content) {
  struct value *cell = (struct value *)registers_cell(registers, address);
  if (cell)
    *cell = content;
  else if (registers->cell_count < MAX_CELLS - (value_is_result(content) ? 0 : RESULT_CELLS))
    registers->cells[registers->cell_count++] = (struct memory_cell){address, content};
  return content;
}

struct value registers_read(struct registers *registers, const struct operand *operand) {
  if (!operand->is_memory)
    return operand->base == NO_REGISTER ? fresh(registers) : registers->values[operand->base];
  struct value address = registers_address(registers, operand);
  uint64_t loaded = value_is_constant(address)
                        ? machine_code_offset_entry(registers->code, address.offset).content
                        : 0;
  if (loaded) return (struct value){ORIGIN_ZERO, (int64_t)loaded, 0};
  const struct value *known = registers_cell(registers, address);
  return known ? *known : store(registers, address, fresh(registers));
}

void registers_step(struct registers *registers, const struct instruction *instruction) {
  enum operation operation = instruction->operation;
  const struct operand *to = &instruction->to;
  if (operation != OPERATION_MOVE && operation != OPERATION_ADDRESS && operation != OPERATION_ADD) {
    forget(registers,
           operation == OPERATION_CALL ? ~processor.saved_over_calls : instruction->written);
    return;
  }
  struct value value = operation == OPERATION_ADDRESS
                           ? registers_address(registers, &instruction->from)
                           : registers_read(registers, &instruction->from);
  if (operation == OPERATION_ADD) value = sum_of(registers->values[to->base], value);
  if (to->is_memory) {
    struct value address = registers_address(registers, to);
    if (value_is_result(value) || value_is_on_stack(address) || registers_cell(registers, address))
      store(registers, address, value);
    return;
  }
  forget(registers, instruction->written);
  if (to->base != NO_REGISTER) registers->values[to->base] = value;
}

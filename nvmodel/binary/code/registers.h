/* What registers and memory hold after a call, as far as it can be told without running the code.
 */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_REGISTERS_H
#define PARLANCE_NVMODEL_BINARY_CODE_REGISTERS_H

#include "nvmodel/binary/code/machine_code.h"

enum { MAX_CELLS = 96 };
/* All later origins are values that are not known, but can be told apart. */
enum {
  ORIGIN_ZERO,
  ORIGIN_RESULT,
  ORIGIN_STACK,       /* the stack pointer at the function's start */
  ORIGIN_MOVED_STACK, /* and after it was moved by an unknown amount */
  ORIGIN_UNKNOWN,
};

struct value {
  unsigned origin;
  int64_t offset;
  unsigned index; /* the origin of something that was added; zero if nothing was */
};

struct memory_cell {
  struct value address, content;
};

struct registers {
  const struct machine_code *code;
  struct value values[REGISTERS];
  unsigned cell_count, origins;
  struct memory_cell cells[MAX_CELLS];
};

struct registers registers_unknown(const struct machine_code *code);
/* Gives each register that has ORIGIN_UNKNOWN an origin of its own. */
void registers_tell_apart(struct registers *registers);
struct value registers_read(struct registers *registers, const struct operand *operand);
void registers_step(struct registers *registers, const struct instruction *instruction);
struct value registers_address(const struct registers *registers, const struct operand *operand);
/* NULL if nothing was stored there or loaded from there. */
const struct value *registers_cell(const struct registers *registers, struct value address);

static inline bool values_are_equal(struct value a, struct value b) {
  return a.origin == b.origin && a.offset == b.offset && a.index == b.index;
}

static inline bool value_is_constant(struct value value) {
  return value.origin == ORIGIN_ZERO && !value.index;
}

static inline bool value_is_on_stack(struct value value) {
  return (value.origin == ORIGIN_STACK || value.origin == ORIGIN_MOVED_STACK) && !value.index;
}

static inline bool value_is_result(struct value value) {
  return value.origin == ORIGIN_RESULT && !value.offset && !value.index;
}

#endif

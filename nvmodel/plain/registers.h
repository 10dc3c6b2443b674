/* What registers and memory hold after a call, as far as it can be told without running the code.
 */
#ifndef PARLANCE_NVMODEL_PLAIN_REGISTERS_H
#define PARLANCE_NVMODEL_PLAIN_REGISTERS_H

#include "nvmodel/plain/machine_code.h"

enum { MAX_SLOTS = 48 };
/* All other origins are values that are not known, but can be told apart. */
enum { ORIGIN_ZERO, ORIGIN_RESULT };

struct value {
  unsigned origin;
  int64_t offset;
  unsigned index; /* the origin of something that was added; zero if nothing was */
};

struct slot {
  struct value address, content;
};

struct registers {
  struct value values[REGISTERS];
  struct slot slots[MAX_SLOTS];
  unsigned slot_count, origins;
};

void registers_start(struct registers *registers);
void registers_step(struct registers *registers, const struct instruction *instruction);
struct value registers_address(const struct registers *registers, const struct operand *operand);
/* NULL if nothing was stored there or loaded from there. */
const struct value *registers_slot(const struct registers *registers, struct value address);

static inline bool value_is_result(struct value value) {
  return value.origin == ORIGIN_RESULT && !value.offset && !value.index;
}

#endif

/* The x86-64 instructions of a binary, reduced to what they do to pointers. */
#ifndef PARLANCE_NVMODEL_PLAIN_MACHINE_CODE_H
#define PARLANCE_NVMODEL_PLAIN_MACHINE_CODE_H

#include "nvmodel/plain/binary.h"

/* As DWARF numbers them: sixteen general ones, the program counter, sixteen vectors. */
enum { NO_REGISTER = -1, RAX = 0, RSP = 7, FIRST_VECTOR = 17, REGISTERS = 33 };

enum operation {
  OPERATION_OTHER,
  OPERATION_MOVE,
  OPERATION_ADDRESS, /* `lea`, or the addition of a constant */
  OPERATION_CALL,
  OPERATION_JUMP,
  OPERATION_BRANCH,
  OPERATION_RETURN,
  OPERATION_STOP,
};

struct operand {
  int base; /* the register itself, unless it is in memory */
  int index;
  int64_t offset;
  bool is_memory;
};

struct instruction {
  enum operation operation;
  struct operand to, from;
  uint64_t written; /* a bit for each register */
  uint64_t next;
  uint64_t target; /* of a call or jump, or of the slot that holds it; zero if unknown */
};

struct machine_code *machine_code_new(const struct elf_file *file);
void machine_code_free(struct machine_code *code);

/* Anything that cannot be read stops. */
struct instruction machine_code_at(const struct machine_code *code, uint64_t address);
/* The canonical frame address at an instruction, as a register and an offset. */
bool machine_code_frame(struct machine_code *code, uint64_t address, struct operand *frame);
/* Which of the like calls on its line a call is, in the order of the source. -1 unless there are
 * `count` of them. */
int machine_code_rank_of_call(const struct call *call, int count);

#endif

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
/* Where a call went to another function than the one that is now at `inner`: the address after that
 * one's only jump to it. Else zero. */
uint64_t machine_code_tail_call(const struct machine_code *code, uint64_t return_address,
                                uint64_t inner);
/* Zero if it is not known. */
uint64_t machine_code_callee(const struct machine_code *code, uint64_t return_address);
/* Returns the addresses after the calls and jumps to `target` in the function around `address`. */
GArray *machine_code_transfers(const struct machine_code *code, uint64_t address, uint64_t target);

#endif

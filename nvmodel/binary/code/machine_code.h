/* The x86-64 instructions of a binary, reduced to what they do to pointers. */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_MACHINE_CODE_H
#define PARLANCE_NVMODEL_BINARY_CODE_MACHINE_CODE_H

#include "nvmodel/binary/code/offset_table.h"

/* As DWARF numbers them: sixteen general ones, the program counter, sixteen vectors. */
enum { NO_REGISTER = -1, RAX = 0, RSP = 7, FIRST_VECTOR = 17, REGISTERS = 33 };

enum operation {
  OPERATION_OTHER,
  OPERATION_MOVE,
  OPERATION_ADDRESS, /* `lea`, `movabs`, or the addition of a constant or a register */
  OPERATION_ADD,     /* of memory to a register */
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
  uint64_t target; /* of a direct call or jump; else zero */
};

struct machine_code *machine_code_new(const struct elf_file *file);
void machine_code_free(struct machine_code *code);

/* Anything that cannot be read stops. */
struct instruction machine_code_at(const struct machine_code *code, uint64_t address);
/* The canonical frame address at an instruction, as a register and an offset. */
bool machine_code_frame(struct machine_code *code, uint64_t address, struct operand *frame);
/* The first and last bytes of the function around an address; false if it is not known. */
bool machine_code_function(const struct machine_code *code, uint64_t address, uint64_t *first,
                           uint64_t *last);
/* Zeros for an address that is not in the global offset table. */
struct offset_entry machine_code_offset_entry(const struct machine_code *code, uint64_t address);

#endif

/* What the readers of machine code must know of a processor: its conventions, and its instructions,
 * reduced to what they do to pointers. A subfolder implements it. */
#ifndef PARLANCE_NVMODEL_BINARY_ARCH_PROCESSOR_H
#define PARLANCE_NVMODEL_BINARY_ARCH_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Registers go by DWARF's numbers. Those beyond REGISTERS are not followed. */
enum { NO_REGISTER = -1, REGISTERS = 33 };

struct processor {
  unsigned elf_machine;
  int stack_pointer, return_address, result;
  uint64_t saved_over_calls;                         /* a bit for each register */
  unsigned direct_call, shortest_call, longest_call; /* in bytes */
  /* The types that put an address of the file's own, or a symbol's, in the global offset table. */
  unsigned relative_relocation, symbol_relocation;
};

extern const struct processor processor;

enum operation {
  OPERATION_OTHER,
  OPERATION_MOVE,
  OPERATION_ADDRESS, /* takes an address, or adds a constant or a register */
  OPERATION_ADD,     /* of memory to a register */
  OPERATION_CALL,
  OPERATION_JUMP,
  OPERATION_BRANCH,
  OPERATION_RETURN,
  OPERATION_STOP, /* also for bytes that are no instruction */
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

enum arithmetic {
  ARITHMETIC_NONE, /* also that of integers, but for divisions */
  ARITHMETIC_ADDITION,
  ARITHMETIC_MULTIPLICATION,
  ARITHMETIC_FUSED,    /* both */
  ARITHMETIC_DIVISION, /* or a square root */
};

/* What an instruction asks of a core. Its registers have numbers of their own, below 64. */
struct work {
  enum arithmetic arithmetic;
  uint64_t read, written;
  uint64_t addressing;   /* the registers that form its address */
  unsigned cycles;       /* from its operands to its result, on a usual core, without the load */
  unsigned lanes;        /* of floating-point numbers that it computes */
  unsigned float_bytes;  /* of each */
  unsigned vector_bytes; /* that it computes with, loads or stores at once; zero for a scalar */
  unsigned loaded_bytes, stored_bytes;
  bool is_on_stack;
  int base, index; /* of its address */
  int64_t scale;
  int64_t step; /* the constant that it adds to the one register that it changes; else zero */
};

/* These take the code from `address` on. */
struct instruction instruction_decode(const uint8_t *bytes, size_t size, uint64_t address);
struct work work_decode(const uint8_t *bytes, size_t size);
/* The entry of the offset table through which a linker's stub jumps; zero if it is no stub. */
uint64_t stub_decode(const uint8_t *bytes, size_t size, uint64_t address);

#endif

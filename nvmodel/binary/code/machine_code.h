/* The instructions, functions and frames of a binary's code. */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_MACHINE_CODE_H
#define PARLANCE_NVMODEL_BINARY_CODE_MACHINE_CODE_H

#include "nvmodel/binary/arch/processor.h"
#include "nvmodel/binary/code/offset_table.h"

struct machine_code *machine_code_new(const struct elf_file *file);
void machine_code_free(struct machine_code *code);

/* Anything that cannot be read stops. */
struct instruction machine_code_at(const struct machine_code *code, uint64_t address);
struct work machine_code_work(const struct machine_code *code, uint64_t address);
/* The canonical frame address at an instruction, as a register and an offset. */
bool machine_code_frame(struct machine_code *code, uint64_t address, struct operand *frame);
/* A word is kept at a register plus an offset, or is that sum. */
struct frame_place {
  int base; /* FRAME_BASE for the canonical frame address, or NO_REGISTER if the word is lost */
  int64_t offset;
  bool is_in_memory;
};
enum { FRAME_BASE = REGISTERS };

/* How to get from a frame's registers to its caller's. */
struct unwinding {
  struct frame_place frame, return_address, registers[REGISTERS];
};

/* False if the tables do not say, or say it in a way that compilers do not. */
bool machine_code_unwinding(const struct machine_code *code, uint64_t address,
                            struct unwinding *unwinding);
/* The first and last bytes of the function around an address; false if it is not known. */
bool machine_code_function(const struct machine_code *code, uint64_t address, uint64_t *first,
                           uint64_t *last);
/* The symbol for which a callee stands, if it is a stub or an entry of the offset table; else NULL.
 */
const char *machine_code_import(const struct machine_code *code, uint64_t callee);
/* Zeros for an address that is not in the global offset table. */
struct offset_entry machine_code_offset_entry(const struct machine_code *code, uint64_t address);

#endif

/* The addresses that a function keeps in registers and on its stack. In the large code model, and
 * through the global offset table, calls and globals are reached by way of these. */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_CONSTANTS_H
#define PARLANCE_NVMODEL_BINARY_CODE_CONSTANTS_H

#include "nvmodel/binary/code/registers.h"

struct constants {
  const struct machine_code *code;
  GHashTable *functions; /* the starts of those that are done */
  GHashTable *targets;   /* by the address of the call or jump */
  GHashTable *returns;   /* struct registers without its unused cells, by return address */
};

struct constants *constants_new(const struct machine_code *code);
void constants_free(struct constants *constants);

/* As machine_code_at(), with the target of an indirect call or jump where it is always the same. */
struct instruction constants_instruction(struct constants *constants, uint64_t address);
/* What is known when a call has returned. */
struct registers constants_after_call(struct constants *constants, uint64_t return_address);

#endif

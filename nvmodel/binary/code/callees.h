/* Which functions the calls and jumps in machine code lead to. */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_CALLEES_H
#define PARLANCE_NVMODEL_BINARY_CODE_CALLEES_H

#include "nvmodel/naming/uninstrumented/call.h"

/* Zero if it is not known. */
uint64_t callee_of(const struct call *call);
/* The callee's symbol, if another binary defines it; else NULL. */
const char *callee_symbol(const struct call *call);
/* Returns the addresses after the calls of `callee` in the function that makes `call`. */
GArray *calls_beside(const struct call *call, uint64_t callee);
/* Where the call that returns to an address went to another function than the one that makes
 * `inner`: the address after that one's only jump to it. Else zero. */
uint64_t tail_call_between(uint64_t return_address, const struct call *inner);

#endif

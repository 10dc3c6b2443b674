/* Which functions the calls and jumps in machine code lead to. A call goes by its return address.
 */
#ifndef PARLANCE_NVMODEL_BINARY_CODE_CALLEES_H
#define PARLANCE_NVMODEL_BINARY_CODE_CALLEES_H

#include "nvmodel/binary/code/constants.h"

/* Zero if it is not known. */
uint64_t callee_of(struct constants *constants, uint64_t call);
/* Returns the calls of `callee` in the function that makes `call`. */
GArray *calls_beside(struct constants *constants, uint64_t call, uint64_t callee);
/* Where `outer` went to another function than the one that makes `inner`: the address after that
 * one's only jump to it. Else zero. */
uint64_t tail_call_between(struct constants *constants, uint64_t outer, uint64_t inner);

#endif

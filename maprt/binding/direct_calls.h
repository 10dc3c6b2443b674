/* Points an executable's calls of its own functions at wrappers, and keeps all that the callers
 * may expect of those functions. */
#ifndef PARLANCE_MAPRT_BINDING_DIRECT_CALLS_H
#define PARLANCE_MAPRT_BINDING_DIRECT_CALLS_H

#define MAX_WRAPPED_FUNCTIONS 32
#define WRAPPED_FUNCTION_SIZE 24
#define DIRECT_CALL_ENTRY_SIZE 16

#ifndef __ASSEMBLER__
#include "maprt/elf/dynamic.h"

/* It gets the first four integer arguments, the function, and the return address. */
typedef void *direct_wrapper(void *a, void *b, void *c, void *d, void *real, const void *caller);

struct wrapped_function {
  direct_wrapper *wrapper;
  void *function;
  bool has_result;
};

/* Call it once, before the program's code runs. */
void direct_calls_wrap(const struct dl_phdr_info *program, const struct wrapped_function *functions,
                       unsigned count);

#endif
#endif

/* Points an executable's calls of its own functions at wrappers. These calls go through no slot, so
 * the instructions are rewritten, in the process's private copy of their pages. */
#ifndef PARLANCE_MAPRT_DIRECT_CALLS_H
#define PARLANCE_MAPRT_DIRECT_CALLS_H

#include "maprt/dynamic.h"

enum { MAX_REDIRECTIONS = 32 };

/* It gets the first four integer arguments, the function, and the return address. */
typedef void *direct_wrapper(void *a, void *b, void *c, void *d, void *real, const void *caller);

struct redirection {
  direct_wrapper *wrapper;
  void *function;
  bool has_result;
};

/* Call it before the program's code runs. The redirections must stay where they are. */
void redirect_calls(const struct dynamic *program, const struct redirection *redirections,
                    size_t count);

#endif

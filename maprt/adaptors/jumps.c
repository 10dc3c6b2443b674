/* Stands in for the longjmp family, by which a signal handler may leave the runtime for good. */
#include "maprt/calls.h"
#include "maprt/interpose.h"
#include "maprt/thread.h"

/* <setjmp.h> is left out, since it renames these when the build is fortified. */
#define JUMP(name)                                                                                 \
  static void (*next_##name)(void *target, int value);                                             \
  __attribute__((constructor)) static void find_##name(void) {                                     \
    next_##name = (void (*)(void *, int))interpose_find_next(#name);                               \
  }                                                                                                \
  EXPORTED _Noreturn void name(void *target, int value) {                                          \
    if (!next_##name) find_##name();                                                               \
    runtime_abandon();                                                                             \
    call_abandon();                                                                                \
    next_##name(target, value);                                                                    \
    __builtin_unreachable();                                                                       \
  }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)

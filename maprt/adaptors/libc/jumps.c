/* Stands in for the longjmp family, by which a signal handler may leave the runtime for good. */
#include "maprt/binding/interpose.h"
#include "maprt/events/calls.h"
#include "maprt/events/heap.h"

#define JUMP(name)                                                                                 \
  STAND_IN(void, name, (void *target, int value)) {                                                \
    runtime_abandon();                                                                             \
    heap_leave(0);                                                                                 \
    call_abandon();                                                                                \
    REAL(name)(target, value);                                                                     \
  }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)

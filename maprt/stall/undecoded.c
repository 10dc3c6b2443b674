// Stands in for the operand decoder on processors other than x86-64.
#include "maprt/stall/operand.h"

bool stall_can_decode(void) { return false; }

void stall_prepare(void) {}

bool stall_address(const ucontext_t *context, uintptr_t *address) {
  (void)context;
  *address = 0;
  return false;
}

bool stall_access(const ucontext_t *context, uintptr_t *address, enum spot_access *access) {
  *access = SPOT_LOAD;
  return stall_address(context, address);
}

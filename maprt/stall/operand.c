// Chooses the instruction to blame for a sample.
#include "maprt/stall/operand.h"

#include "maprt/stall/rewind.h"

enum { NO_STEP = -1, RESUME_FLAG = 1 << 16, LOOK_BACK = 4 };

bool stall_can_decode(void) { return true; }

void stall_prepare(void) { stall_prepare_decoder(); }

static bool accesses(const Instruction *instruction) {
  return instruction->role == ROLE_LOAD || instruction->role == ROLE_STORE;
}

static int guilty_step(const Trail *trail, const greg_t *saved) {
  if (trail->steps[0].role == ROLE_STRING) return 0;
  if (saved[REG_EFL] & RESUME_FLAG && accesses(&trail->steps[0])) return 0;
  for (int step = 1; step < trail->count && step <= LOOK_BACK; step++) {
    if (accesses(&trail->steps[step])) return step;
    if (trail->steps[step].role == ROLE_SLOW) break;
  }
  return NO_STEP;
}

bool stall_address(const ucontext_t *context, uintptr_t *address) {
  const greg_t *saved = context->uc_mcontext.gregs;
  Trail trail;
  if (!stall_follow_trail(saved[REG_RIP], &trail)) return false;
  int step = guilty_step(&trail, saved);
  return step != NO_STEP && stall_rewind(&trail, step, context, address);
}

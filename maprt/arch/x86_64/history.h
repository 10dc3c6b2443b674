// The instructions that most likely ran just before a program counter.
#pragma once

#include "maprt/arch/x86_64/instruction.h"

enum { HISTORY_STEPS = 12 };

// steps[0] is the instruction at the program counter, which has not finished; steps[n] ran n
// instructions before it. A history never reaches back across a call or a return.
typedef struct {
  Instruction steps[HISTORY_STEPS];
  int count;
} History;

// Returns false if there is no readable instruction at `pc`.
bool stall_follow_history(uintptr_t pc, uint64_t flags, History *history);

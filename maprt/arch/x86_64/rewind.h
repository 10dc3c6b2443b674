// Works out the address that a past instruction used, though its registers may have changed since.
#pragma once

#include "maprt/arch/x86_64/history.h"

#include <ucontext.h>

// Gives the address of the memory operand of history->steps[step], or one in the same array.
bool stall_rewind(const History *history, int step, const ucontext_t *context, uintptr_t *address);

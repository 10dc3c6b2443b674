/* Perf has the registers in the order of its own numbers. */
#include "maprt/arch/perf_registers.h"

#include <asm/perf_regs.h>
#include <stddef.h>

/* All but the segment registers. */
const uint64_t perf_register_mask =
    ((1 << PERF_REG_X86_CS) - 1) | ((1 << PERF_REG_X86_64_MAX) - (1 << PERF_REG_X86_R8));

void perf_registers_read(const uint64_t *saved, ucontext_t *machine) {
  static const int order[] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
                              REG_RBP, REG_RSP, REG_RIP, REG_EFL, REG_R8,  REG_R9,
                              REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  for (size_t i = 0; i < sizeof order / sizeof *order; i++)
    machine->uc_mcontext.gregs[order[i]] = (greg_t)saved[i];
  machine->uc_mcontext.fpregs = NULL;
}

/* The registers of x86-64. */
#include "attach/arch/processor.h"

#include <stddef.h>

static const int arguments_in[] = {REG_RDI, REG_RSI};

uint64_t registers_of_machine(const ucontext_t *machine, uint64_t *registers) {
  static const int order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                              REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                              REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  size_t count = sizeof order / sizeof *order;
  for (size_t i = 0; i < count; i++) registers[i] = (uint64_t)machine->uc_mcontext.gregs[order[i]];
  return (1U << count) - 1;
}

uint64_t system_call_argument(const ucontext_t *machine, int number) {
  return (uint64_t)machine->uc_mcontext.gregs[arguments_in[number]];
}

ucontext_t machine_in_system_call(uint64_t instruction, uint64_t stack_pointer,
                                  const uint64_t *arguments) {
  ucontext_t machine = {0};
  greg_t *saved = machine.uc_mcontext.gregs;
  saved[REG_RIP] = (greg_t)instruction;
  saved[REG_RSP] = (greg_t)stack_pointer;
  for (size_t i = 0; i < sizeof arguments_in / sizeof *arguments_in; i++)
    saved[arguments_in[i]] = (greg_t)arguments[i];
  return machine;
}
